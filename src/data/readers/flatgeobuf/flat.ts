import { textOfBytes, viewOf } from '../binary/cells.ts';
import { Signature } from '../binary/signature.ts';

export const FLATGEOBUF = new Signature('flatgeobuf', 'FlatGeobuf', 'fgb');

/** Of a length, or of an offset. */
export const WORD_BYTES = 4;
const SLOT_BYTES = 2;

/**
 * Reads FlatBuffers in place. A table or a vector is known by where it begins, and 0 stands for
 * one that is absent. Whatever lies outside the current buffer is a `RangeError`.
 */
export class Flat {
  readonly view: DataView;
  private end = 0;

  constructor(readonly bytes: Uint8Array) {
    this.view = viewOf(bytes);
  }

  /** Where the buffer that has its length at `start` ends. Infinite if the length is missing. */
  endOf(start: number): number {
    const first = start + WORD_BYTES;

    return first > this.bytes.length ? Infinity : first + this.view.getUint32(start, true);
  }

  /** Goes to the buffer that has its length at `start`, and gives its table. */
  root(start: number): number {
    this.end = this.endOf(start);

    return this.follow(start + WORD_BYTES);
  }

  /** Where a field's value lies. */
  field(table: number, slot: number): number {
    const { view } = this;
    const layout = table - view.getInt32(table, true);
    const entry = WORD_BYTES + slot * SLOT_BYTES;
    const offset = entry < view.getUint16(layout, true) ? view.getUint16(layout + entry, true) : 0;

    return offset && table + offset;
  }

  /** A field that is a table or a vector. */
  child(table: number, slot: number): number {
    const field = this.field(table, slot);

    return field && this.follow(field);
  }

  byte(table: number, slot: number): number {
    const field = this.field(table, slot);

    return field && this.view.getUint8(field);
  }

  /** How many items a vector has. They begin one word after it. */
  count(vector: number, itemBytes: number): number {
    const count = vector && this.view.getUint32(vector, true);
    if (vector + WORD_BYTES + count * itemBytes > this.end) throw new RangeError('a list overruns');

    return count;
  }

  tables(table: number, slot: number): number[] {
    const vector = this.child(table, slot);

    return Array.from({ length: this.count(vector, WORD_BYTES) }, (_, item) =>
      this.follow(vector + (item + 1) * WORD_BYTES),
    );
  }

  text(table: number, slot: number): string {
    const vector = this.child(table, slot);
    const first = vector + WORD_BYTES;

    return textOfBytes(this.bytes.subarray(first, first + this.count(vector, 1)));
  }

  private follow(offset: number): number {
    const target = offset + this.view.getUint32(offset, true);
    if (target + WORD_BYTES > this.end) throw new RangeError('an offset overruns');

    return target;
  }
}
