import { decoderFor } from '../../decode.ts';
import type { Phrase } from '../../language.ts';
import type { Attributes } from '../attributes.ts';
import { viewOf } from './binary/cells.ts';
import { byColumn } from './by-column.ts';
import { encodingNamed, encodingOfLanguage } from './code-pages.ts';
import { freeName } from './merge-tables.ts';
import { damaged } from './shp.ts';
import { typedNumber } from './typed-number.ts';

const HEADER = { bytes: 32, count: 4, start: 8, recordBytes: 10, language: 29, end: 0x0d };
const FIELD = { bytes: 32, name: 11, type: 11, width: 16 };
const DELETED = 0x2a;
const SPACE = 0x20;
const SAMPLE_TEXTS = 10_000;
const LAST_ASCII = 0x7f;
/** Put after each text of the sample. It completes a Shift_JIS character that a field cut in two. */
const FILLER = 0x41;

function doubtful(encoding: string): Phrase {
  const name = encoding.toUpperCase();

  return {
    en: `The text was read as ${name}. If letters look wrong, name the right encoding in a .cpg file.`,
    ja: `文字コードを ${name} として読み込みました。文字化けする場合は、正しい文字コードを .cpg ファイルに書いてください。`,
  };
}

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

    this.view = viewOf(bytes);
    this.count = this.view.getUint32(HEADER.count, true);
    this.start = this.view.getUint16(HEADER.start, true);
    this.recordBytes = this.view.getUint16(HEADER.recordBytes, true);
    if (this.start + this.count * this.recordBytes > bytes.length) throw damaged('.dbf');

    const fields = this.readFields();
    const sample = this.sample(fields);
    const stated = encodingNamed(codePage) ?? encodingOfLanguage(bytes[HEADER.language]!);

    this.decoder = stated
      ? new TextDecoder(stated)
      : decoderFor(Uint8Array.from(sample.flatMap((text) => [...text, FILLER])));

    const { encoding } = this.decoder;
    if (
      (!stated && encoding !== 'utf-8') ||
      sample.some((text) => this.decode(text).includes('\uFFFD'))
    ) {
      this.warnings.push(doubtful(encoding));
    }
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
    const fields = [...this.fields.values()];

    return byColumn([...this.fields.keys()], (place) => {
      const field = fields[place]!;
      const values = new Array<unknown>(records.length);

      return (feature) => (values[feature] ??= this.value(records[feature]!, field));
    });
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

  /** The names, and the first texts that tell encodings apart, however late they come. */
  private sample(fields: (Field & { name: Uint8Array })[]): Uint8Array[] {
    const texts = fields.filter(({ type }) => type === 'C');
    const sample = fields.map(({ name }) => name);

    for (let record = 0; record < this.count && sample.length < SAMPLE_TEXTS; record++) {
      for (const field of texts) {
        const cell = this.cell(record, field);

        if (cell.some((byte) => byte > LAST_ASCII)) sample.push(cell);
      }
    }

    return sample;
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
