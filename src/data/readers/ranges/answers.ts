/** Range requests, made only of what a page may send to another origin without asking first. */
import { HttpError } from '../../../network.ts';
import type { DataFile } from '../file.ts';
import type { Span } from './spans.ts';

export const PARTIAL_CONTENT = 206;
/** A file may change again within the second that its date names, and clocks differ a little. */
const SETTLED_MS = 3000;

/** The answers do not fit together: the file has changed, or its server is not to be relied on. */
export class Mismatch extends Error {}

/** With no `end`, it asks for all that follows `start`. */
export function requestSpan(
  file: DataFile,
  { start, end }: { start: number; end?: number },
  method = 'GET',
): Promise<Response> {
  const range = `bytes=${start}-${end === undefined ? '' : end - 1}`;

  // A browser's cache lets only one request for a URL through at a time.
  return file.request({ method, headers: { range }, cache: 'no-store' });
}

export const isRefusedRange = (error: unknown) =>
  error instanceof HttpError && [400, 416, 501].includes(error.status);

/** Undefined where the header is hidden, as it is from other origins by default. */
function contentRangeOf({ headers }: Response): (Span & { size: number }) | undefined {
  const [, first, last, size] = /(\d+)-(\d+)\/(\d+)/.exec(headers.get('content-range') ?? '') ?? [];

  return size ? { start: Number(first), end: Number(last) + 1, size: Number(size) } : undefined;
}

/** Equal for all ranges of one content. */
export function stampOf(answer: Response): string {
  const { headers } = answer;

  return [headers.get('etag'), headers.get('last-modified'), contentRangeOf(answer)?.size].join();
}

/** Whether another content would have another stamp. */
export function isStampTelling({ headers }: Response): boolean {
  const age = Date.now() - Date.parse(headers.get('last-modified') ?? '');

  return headers.has('etag') || age > SETTLED_MS;
}

/** The length of the whole file; 0 if the server does not tell. */
export async function sizeOf(file: DataFile, answer: Response): Promise<number> {
  const stated = contentRangeOf(answer)?.size;
  if (stated) return stated;

  // Naming a range keeps the answer, and so its length, uncompressed.
  const head = await requestSpan(file, { start: 0 }, 'HEAD').catch(() => undefined);

  return head && stampOf(head) === stampOf(answer) ? Number(head.headers.get('content-length')) : 0;
}

/** Reads the answer to a request for as many bytes as `target` has, from `start` on. */
export async function receive(
  answer: Response,
  start: number,
  target: Uint8Array,
  onBytes?: (count: number) => void,
): Promise<void> {
  const reader = (answer.body ?? new Blob().stream()).getReader();
  let length = 0;

  try {
    if ((contentRangeOf(answer)?.start ?? start) !== start) throw new Mismatch();

    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (length + next.value.length > target.length) throw new Mismatch();

      target.set(next.value, length);
      length += next.value.length;
      onBytes?.(next.value.length);
    }
    if (length < target.length) throw new Mismatch();
  } finally {
    reader.cancel().catch(() => {});
  }
}
