import type { DataFile } from '../file.ts';
import type { Signature } from './signature.ts';

/** Enough to tell what a file is. */
const HEAD_BYTES = 4096;

function joined(chunks: Uint8Array[], length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let at = 0;

  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }

  return bytes;
}

/** All of a file. One of the wrong kind is refused as soon as its start has arrived. */
export async function download(
  file: DataFile,
  signature: Signature,
  limit: number,
  whole?: Response,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let length = 0;

  for await (const chunk of file.chunks(limit, whole)) {
    const isHead = length < HEAD_BYTES;

    chunks.push(chunk);
    length += chunk.length;
    if (isHead && length >= HEAD_BYTES) signature.check(joined(chunks, length));
  }

  const bytes = joined(chunks, length);
  signature.check(bytes);

  return bytes;
}
