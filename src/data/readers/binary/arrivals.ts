import type { DataFile } from '../file.ts';
import type { Signature } from './signature.ts';

/** Enough to tell what a file is. */
const HEAD_BYTES = 4096;

function joined(chunks: Uint8Array[], length: number): Uint8Array {
  if (chunks.length === 1) return chunks[0]!;

  const bytes = new Uint8Array(length);
  let at = 0;

  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }

  return bytes;
}

/** A file from its start to its end, for a reader that can begin before all of it is there. */
export class Arrivals {
  /** `held` is what has arrived and has not been skipped. */
  constructor(
    private held: Uint8Array,
    private readonly rest?: AsyncIterator<Uint8Array>,
  ) {}

  /** A file of the wrong kind is refused as soon as its start has arrived. */
  static async of(file: DataFile, signature: Signature, limit: number, whole?: Response) {
    const arrivals = new Arrivals(
      new Uint8Array(),
      file.chunks(limit, whole)[Symbol.asyncIterator](),
    );
    signature.check(await arrivals.peek(HEAD_BYTES));

    return arrivals;
  }

  /** The next bytes: at least so many, unless the file ends before. */
  async peek(length = Infinity): Promise<Uint8Array> {
    const chunks = this.held.length > 0 ? [this.held] : [];
    let total = this.held.length;

    while (total < length) {
      const next = await this.rest?.next();
      if (!next || next.done) break;

      chunks.push(next.value);
      total += next.value.length;
    }

    return (this.held = joined(chunks, total));
  }

  /** Moves on by so many bytes, or to the end of the file. */
  async skip(length: number): Promise<void> {
    for (let left = length; left > 0 && (await this.peek(1)).length > 0;) {
      const step = Math.min(left, this.held.length);

      this.held = this.held.subarray(step);
      left -= step;
    }
  }
}
