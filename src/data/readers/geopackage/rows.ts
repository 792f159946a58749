import type { Attributes } from '../../attributes.ts';
import { NumberList } from '../../geometry/number-list.ts';
import { ByteList } from '../binary/byte-list.ts';
import { binaryCell, doubleCell, textOfBytes } from '../binary/cells.ts';
import { checkCount } from '../binary/limits.ts';
import { byColumn } from '../by-column.ts';
import { Kind, type Cursor } from './cursor.ts';

/** Keeps the cells of a table's rows. Text is decoded when its column is first read. */
export class Rows {
  count = 0;
  private readonly kinds = new ByteList();
  /** The number in a cell, or which of the texts and blobs it is. */
  private readonly values = new NumberList();
  private readonly ends = new NumberList();
  private readonly bytes = new ByteList();

  /** `places` are those of the columns to keep. */
  constructor(
    private readonly cursor: Cursor,
    private readonly places: number[],
  ) {}

  add(): void {
    const { cursor, values, ends, bytes } = this;

    checkCount(++this.count, 'rows');
    checkCount(values.length + this.places.length, 'values');
    for (const place of this.places) {
      let kind = cursor.kind(place);
      let value = kind <= Kind.float ? cursor.number(place) : 0;

      if (kind === Kind.integer && !Number.isSafeInteger(value)) kind = Kind.text;
      if (kind === Kind.text || kind === Kind.blob) {
        cursor.find(place, kind);
        bytes.append(cursor.heap, cursor.start, cursor.end);
        value = ends.length;
        ends.push(bytes.length);
      }
      this.kinds.push(kind);
      values.push(value);
    }
  }

  finish(): Attributes {
    const columns = this.places.map((place) => this.cursor.columns[place]!);

    return attributesOf(columns, {
      kinds: this.kinds.finish(),
      values: this.values.view().slice(),
      ends: new Uint32Array(this.ends.view()),
      bytes: this.bytes.finish(),
    });
  }
}

interface Cells {
  kinds: Uint8Array;
  values: Float64Array;
  ends: Uint32Array;
  bytes: Uint8Array;
}

function attributesOf(columns: Cursor['columns'], { kinds, values, ends, bytes }: Cells) {
  const fields = columns.map(({ name }) => name);

  return byColumn(fields, (column) => {
    const isBoolean = /^bool/i.test(columns[column]!.declaredType);
    const texts = new Array<string>(kinds.length / columns.length);

    return (row) => {
      const cell = row * columns.length + column;
      const kind = kinds[cell]!;
      const value = values[cell]!;
      if (kind === Kind.null) return null;
      if (kind <= Kind.float) return isBoolean ? value !== 0 : doubleCell(value);

      const decode = kind === Kind.text ? textOfBytes : binaryCell;

      return (texts[row] ??= decode(bytes.subarray(ends[value - 1] ?? 0, ends[value])));
    };
  });
}
