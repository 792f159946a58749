import { ByteBuffer } from 'flatbuffers';
import { viewOf } from '../binary/cells.ts';
import { Signature } from '../binary/signature.ts';

export const FLATGEOBUF = new Signature('flatgeobuf', 'FlatGeobuf', 'fgb');

/** Of a length, or of an offset. */
export const WORD_BYTES = 4;

/** Buffers one after another, each after its length. Beyond them the library would read zeros. */
export class Flat extends ByteBuffer {
  readonly view = viewOf(this.bytes());

  /** Where the buffer that has its length at `start` ends. Infinite if the length is missing. */
  endOf(start: number): number {
    const first = start + WORD_BYTES;

    return first > this.capacity() ? Infinity : first + this.view.getUint32(start, true);
  }

  at(start: number): this {
    this.setPosition(start);

    return this;
  }

  override readInt16(offset: number): number {
    return this.view.getInt16(offset, true);
  }

  override readInt32(offset: number): number {
    return this.view.getInt32(offset, true);
  }

  override readFloat64(offset: number): number {
    return this.view.getFloat64(offset, true);
  }
}
