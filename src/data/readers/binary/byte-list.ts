const FIRST_CAPACITY = 4096;
/** Up to here a loop is quicker than making a view to copy from. */
const SHORT_BYTES = 32;

/** Bytes that are gathered from many places into one. */
export class ByteList {
  length = 0;
  private bytes = new Uint8Array(FIRST_CAPACITY);

  push(byte: number): void {
    this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  append(source: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);

    const { bytes, length } = this;
    if (end - start > SHORT_BYTES) bytes.set(source.subarray(start, end), length);
    else for (let at = start; at < end; at++) bytes[length + at - start] = source[at]!;

    this.length += end - start;
  }

  finish(): Uint8Array {
    return this.bytes.slice(0, this.length);
  }

  private reserve(more: number): void {
    if (this.length + more <= this.bytes.length) return;

    const larger = new Uint8Array(Math.max(this.bytes.length * 2, this.length + more));

    larger.set(this.bytes);
    this.bytes = larger;
  }
}
