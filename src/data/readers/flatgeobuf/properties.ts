import type { Attributes } from '../../attributes.ts';
import { NumberList } from '../../geometry/number-list.ts';
import { ByteList } from '../binary/byte-list.ts';
import {
  binaryCell,
  doubleCell,
  floatCell,
  integerCell,
  jsonCell,
  textOfBytes,
  viewOf,
} from '../binary/cells.ts';
import { byColumn } from '../by-column.ts';
import { WORD_BYTES, type Flat } from './flat.ts';
import type { Header } from './header.ts';

const KEY_BYTES = 2;
/** One pass over the rows finds the values of this many neighbouring columns. */
const COLUMNS_PER_PASS = 16;

type Decode = (view: DataView, at: number) => unknown;

const sized =
  (decode: (bytes: Uint8Array) => unknown): Decode =>
  (view, at) =>
    decode(new Uint8Array(view.buffer, at + WORD_BYTES, view.getUint32(at, true)));

/** The column types in the order of their numbers: the bytes of a value, or 0 if it tells them. */
const TYPES: [bytes: number, Decode][] = [
  [1, (view, at) => view.getInt8(at)],
  [1, (view, at) => view.getUint8(at)],
  [1, (view, at) => view.getUint8(at) !== 0],
  [2, (view, at) => view.getInt16(at, true)],
  [2, (view, at) => view.getUint16(at, true)],
  [4, (view, at) => view.getInt32(at, true)],
  [4, (view, at) => view.getUint32(at, true)],
  [8, (view, at) => integerCell(view.getBigInt64(at, true))],
  [8, (view, at) => integerCell(view.getBigUint64(at, true))],
  [4, (view, at) => floatCell(view.getFloat32(at, true))],
  [8, (view, at) => doubleCell(view.getFloat64(at, true))],
  [0, sized(textOfBytes)],
  [0, sized((bytes) => jsonCell(textOfBytes(bytes)))],
  [0, sized(textOfBytes)], // A date and time, in ISO 8601.
  [0, sized(binaryCell)],
];

/** Keeps each feature's properties as the file has them: a column's number, its value, and so on. */
export class FlatProperties {
  private readonly bytes = new ByteList();
  private readonly ends = new NumberList();
  private readonly widths: (number | undefined)[];

  constructor(private readonly columns: Header['columns']) {
    this.widths = columns.map(({ type }) => TYPES[type]?.[0]);
  }

  /** Throws `RangeError` if they do not fit the columns, or their feature. */
  add(flat: Flat, values: Uint8Array | null, featureEnd: number): void {
    const start = values ? values.byteOffset - flat.view.byteOffset : 0;
    const end = start + (values?.length ?? 0);
    let at = start;

    // Some writers pad the list with a byte.
    while (at + KEY_BYTES <= end) at = after(flat.view, at, this.widths);
    if (at > end || end > featureEnd) throw new RangeError('a value overruns its feature');

    this.bytes.append(flat.bytes(), start, at);
    this.ends.push(this.bytes.length);
  }

  finish(): Attributes {
    return attributesOf(
      this.columns,
      viewOf(this.bytes.finish()),
      new Uint32Array(this.ends.view()),
      this.widths,
    );
  }
}

/** Where the property that begins at `at` ends. */
function after(view: DataView, at: number, widths: (number | undefined)[]): number {
  const width = widths[view.getUint16(at, true)];
  if (width === undefined) throw new RangeError('a value belongs to no known column');

  return at + KEY_BYTES + (width || WORD_BYTES + view.getUint32(at + KEY_BYTES, true));
}

function attributesOf(
  columns: Header['columns'],
  view: DataView,
  ends: Uint32Array,
  widths: (number | undefined)[],
): Attributes {
  /** By column, then by feature: where the value lies, or 0. */
  const places: Uint32Array[] = [];

  function find(first: number): void {
    const end = Math.min(first + COLUMNS_PER_PASS, columns.length);

    for (let column = first; column < end; column++) places[column] = new Uint32Array(ends.length);
    for (let feature = 0, at = 0; feature < ends.length; feature++) {
      for (; at < ends[feature]!; at = after(view, at, widths)) {
        const column = view.getUint16(at, true);
        if (column >= first && column < end) places[column]![feature] = at + KEY_BYTES;
      }
    }
  }

  return byColumn(
    columns.map(({ name }) => name),
    (column) => {
      if (!places[column]) find(column - (column % COLUMNS_PER_PASS));

      const own = places[column]!;
      const decode = TYPES[columns[column]!.type]?.[1];

      return (feature) => (own[feature] ? decode!(view, own[feature]) : null);
    },
  );
}
