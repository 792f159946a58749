import type { Phrase } from '../../language.ts';
import type { Attributes, Column } from '../attributes.ts';
import type { Properties } from '../contract.ts';
import { encodingNamed, encodingOfLanguage, isAscii, likeliestEncoding } from './encoding.ts';
import { freeName } from './merge-tables.ts';
import { damaged } from './shp.ts';
import { typedNumber } from './typed-number.ts';

const HEADER = { bytes: 32, count: 4, start: 8, recordBytes: 10, language: 29, end: 0x0d };
const FIELD = { bytes: 32, name: 11, type: 11, width: 16 };
const DELETED = 0x2a;
const SPACE = 0x20;
const SAMPLE = { records: 2_000, values: 200 };

const GUESSED_WESTERN = {
  en: 'No .cpg file names the encoding, so text was read as Western European (Windows-1252).',
  ja: '文字コードを示す .cpg ファイルがないため、西欧の文字コード（Windows-1252）として読み込みました。',
};

interface Field {
  type: string;
  offset: number;
  width: number;
}

function valueOf(type: string, text: string): unknown {
  if (type === 'N' || type === 'F') return /^\*+$/.test(text) ? null : typedNumber(text);
  if (type === 'L') return /^[TYFN]/i.test(text) ? /^[TY]/i.test(text) : null;
  if (type !== 'D') return text;

  return /^0+$/.test(text) ? null : text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
}

/** The dBASE table of a shapefile. A value is decoded when it is first asked for. */
export class Dbf {
  readonly count: number;
  readonly warnings: Phrase[] = [];
  private readonly view: DataView;
  private readonly start: number;
  private readonly recordBytes: number;
  private readonly fields = new Map<string, Field>();
  private readonly decoder: TextDecoder;

  /** `codePage` is the content of the .cpg file. */
  constructor(
    private readonly bytes: Uint8Array,
    codePage?: string,
  ) {
    if (bytes.length < HEADER.bytes) throw damaged('.dbf');

    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.count = this.view.getUint32(HEADER.count, true);
    this.start = this.view.getUint16(HEADER.start, true);
    this.recordBytes = this.view.getUint16(HEADER.recordBytes, true);
    if (this.start + this.count * this.recordBytes > bytes.length) throw damaged('.dbf');

    const fields = this.readFields();
    this.decoder = new TextDecoder(this.encoding(fields, codePage));
    for (const [place, field] of fields.entries()) {
      const name = this.decode(field.name) || `column_${place + 1}`;

      this.fields.set(
        freeName(name, (one) => this.fields.has(one)),
        field,
      );
    }
  }

  isDeleted(record: number): boolean {
    return record < this.count && this.bytes[this.start + record * this.recordBytes] === DELETED;
  }

  /** `records` holds the record of each feature. */
  attributes(records: number[]): Attributes {
    const columns = new Map<string, Column>();

    for (const [name, field] of this.fields) {
      let values: unknown[] | undefined;

      columns.set(name, (feature) => {
        values ??= new Array<unknown>(records.length);

        return (values[feature] ??= this.value(records[feature]!, field));
      });
    }

    return {
      fields: [...columns.keys()],
      column: (name) => columns.get(name) ?? (() => undefined),
      row: (feature): Properties =>
        Object.fromEntries([...columns].map(([name, column]) => [name, column(feature)])),
    };
  }

  private readFields() {
    const { bytes } = this;
    const fields = [];
    let offset = 1;

    for (let at = HEADER.bytes; at + FIELD.bytes <= this.start; at += FIELD.bytes) {
      if (bytes[at] === HEADER.end) break;

      const name = bytes.subarray(at, at + FIELD.name);
      const width = bytes[at + FIELD.width]!;
      const type = String.fromCharCode(bytes[at + FIELD.type]!);

      fields.push({ name: name.subarray(0, name.indexOf(0) >>> 0), type, offset, width });
      offset += width;
    }
    if (offset > this.recordBytes) throw damaged('.dbf');

    return fields;
  }

  /** A file that claims UTF-8 can be checked, and is often wrong after an edit in another program. */
  private encoding(fields: (Field & { name: Uint8Array })[], codePage?: string): string {
    const named = encodingNamed(codePage);
    if (named && named !== 'utf-8') return named;

    const texts = fields.filter(({ type }) => type === 'C');
    const samples = fields.map(({ name }) => name).filter((name) => !isAscii(name));
    const step = Math.ceil(this.count / SAMPLE.records);

    for (let record = 0; record < this.count && samples.length < SAMPLE.values; record += step) {
      samples.push(
        ...texts.map((field) => this.cell(record, field)).filter((one) => !isAscii(one)),
      );
    }

    const likeliest = likeliestEncoding(samples);
    const language = encodingOfLanguage(this.bytes[HEADER.language]!);
    if (likeliest === 'utf-8' && (named || samples.length > 0)) return likeliest;
    if (!language && likeliest === 'windows-1252') this.warnings.push(GUESSED_WESTERN);

    return language ?? likeliest;
  }

  /** Without the padding at its end. */
  private cell(record: number, { offset, width }: Field): Uint8Array {
    const start = this.start + record * this.recordBytes + offset;
    let end = start + width;

    while (end > start && this.bytes[end - 1]! <= SPACE) end--;

    return this.bytes.subarray(start, end);
  }

  /** A text that fills its field may end in half a character. */
  private decode(bytes: Uint8Array): string {
    return this.decoder
      .decode(bytes)
      .replace(/\0.*|\uFFFD$/s, '')
      .trim();
  }

  private value(record: number, field: Field): unknown {
    if (record >= this.count) return null;

    const at = this.start + record * this.recordBytes + field.offset;
    if (field.type === 'I' && field.width === Int32Array.BYTES_PER_ELEMENT) {
      return this.view.getInt32(at, true);
    }

    const text = this.decode(this.cell(record, field));

    return text ? valueOf(field.type, text) : null;
  }
}
