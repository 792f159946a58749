import { KasugaiError } from '../../errors.ts';
import { MAX_DATA_BYTES } from '../../limits.ts';
import { modifiedOf, request, type Address } from '../../network.ts';
import type { Progress } from '../contract.ts';
import { bytesOf } from './chunks.ts';

export const MEGABYTE = 1024 * 1024;

/** Refuses a size over `limit`, in bytes. */
export function checkSize(size: number, limit = MAX_DATA_BYTES): void {
  if (size <= limit) return;

  throw new KasugaiError('tooLarge', {
    en: `The file is larger than the limit of ${limit / MEGABYTE} MB. Split it, or remove the attributes that are not needed.`,
    ja: `ファイルが上限の ${limit / MEGABYTE} MB を超えています。分割するか、不要な属性を削除してください。`,
  });
}

/** What tells one content of a URL from the next. Undefined if the server gives nothing that does. */
export function versionOf({ headers }: Response): string | undefined {
  const modified = headers.get('last-modified');

  return (
    headers.get('etag') ?? (modified ? `${modified} ${headers.get('content-length')}` : undefined)
  );
}

/** A file for the length of one read. Aborting `signal` also closes its connections. */
export class DataFile {
  /** Set by whoever fetched the file: asks the server whether it still has that content. */
  isUnchanged?: (file: DataFile) => Promise<boolean>;
  /** Its `Last-Modified`, once it has been requested. */
  modified?: string;

  constructor(
    readonly from: Address | Blob,
    readonly signal: AbortSignal,
    readonly report: (progress: Progress) => void = () => {},
  ) {}

  /** Requests a file that is at an address. The browser's copy is revalidated first. */
  async request(init?: RequestInit): Promise<Response> {
    const { from, signal } = this;
    const response = await request(from as Address, { cache: 'no-cache', signal, ...init });

    this.modified = modifiedOf(response);

    return response;
  }

  /** All of the file, as it arrives. `whole` is an answer that is already bringing it. */
  async *chunks(limit = MAX_DATA_BYTES, whole?: Response): AsyncIterable<Uint8Array> {
    const { stream, total } = await this.open(whole);
    const reader = stream.getReader();
    let done = 0;

    checkSize(total, limit);
    for (;;) {
      const next = await reader.read();

      this.signal.throwIfAborted();
      if (next.done) return;

      checkSize((done += next.value.length), limit);
      // A compressed answer is longer than its stated length.
      this.report({ done, total: done <= total ? total : undefined });
      yield next.value;
    }
  }

  bytes(limit = MAX_DATA_BYTES): Promise<Uint8Array<ArrayBuffer>> {
    return bytesOf(this.chunks(limit));
  }

  private async open(whole?: Response) {
    const { from } = this;
    if (from instanceof Blob) return { stream: from.stream(), total: from.size };

    const response = whole ?? (await this.request());
    const version = versionOf(response);

    if (version) {
      this.isUnchanged = async (file) => {
        const answer = await file.request();
        void answer.body?.cancel();

        return versionOf(answer) === version;
      };
    }

    return {
      stream: response.body ?? new Blob().stream(),
      total: Number(response.headers.get('content-length')),
    };
  }
}
