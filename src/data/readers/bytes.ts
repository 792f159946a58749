import { KasugaiError } from '../../errors.ts';
import { MAX_DATA_BYTES } from '../../limits.ts';
import { request, type Address } from '../../network.ts';

const MEGABYTE = 1024 * 1024;

/** Refuses a size over `limit`, in bytes. */
export function checkSize(size: number, limit = MAX_DATA_BYTES): void {
  if (size <= limit) return;

  throw new KasugaiError('tooLarge', {
    en: `The file is larger than the limit of ${limit / MEGABYTE} MB. Split it, or remove the attributes that are not needed.`,
    ja: `ファイルが上限の ${limit / MEGABYTE} MB を超えています。分割するか、不要な属性を削除してください。`,
  });
}

async function* chunksOf(reader: ReadableStreamDefaultReader<Uint8Array>, signal: AbortSignal) {
  let size = 0;

  for (;;) {
    const next = await reader.read();

    signal.throwIfAborted();
    if (next.done) return;

    checkSize((size += next.value.length));
    yield next.value;
  }
}

/** A file's bytes as they arrive. Aborting `signal` also closes the connection. */
export async function bytesOf(
  from: Address | Blob,
  signal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  if (from instanceof Blob) {
    checkSize(from.size);

    return chunksOf(from.stream().getReader(), signal);
  }

  const response = await request(from, { cache: 'no-cache', signal });
  checkSize(Number(response.headers.get('content-length')));

  return chunksOf((response.body ?? new Blob().stream()).getReader(), signal);
}
