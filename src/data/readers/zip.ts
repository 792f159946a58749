import {
  configure,
  ERR_INVALID_UNCOMPRESSED_SIZE,
  Uint8ArrayReader,
  ZipReader,
  type FileEntry,
} from '@zip.js/zip.js/lib/zip-core-custom.js';
import { decoderFor } from '../../decode.ts';
import { KasugaiError } from '../../errors.ts';
import { excerpt } from '../values.ts';
import { blobOf, bytesOf } from './chunks.ts';
import { DataFile, MEGABYTE } from './file.ts';

const MAX_MEMBERS = 10_000;
/** Of all that is read from one ZIP file, and from those inside it. */
const MAX_UNPACKED_BYTES = 512 * MEGABYTE;
/** Real data stays well under these. A DBF table is mostly padding. */
const MAX_RATIO = { dbf: 700, other: 200 };
/** So much may come from members that are packed more tightly than that. */
const HARMLESS_BYTES = 32 * MEGABYTE;
/** A browser unpacks all that it is handed at once, so this bounds what a false size can cost. */
const PACKED_PIECE_BYTES = 16 * 1024;

configure({ useWebWorkers: false, chunkSize: PACKED_PIECE_BYTES });

const OPTIONS = {
  checkCrc32: true,
  // Nothing is written under the names, and sizes are checked as members are unpacked.
  strictness: 'tolerant',
  decodeText: (bytes: Uint8Array, encoding: string) =>
    encoding === 'utf-8' ? undefined : decoderFor(bytes).decode(bytes),
} as const;
const METHODS = { stored: 0, deflated: 8 };
/** Folders, and what macOS and other systems add to an archive. */
const NOT_CONTENT = /\/$|(^|\/)(__MACOSX\/|\._)/;

const TOO_MANY = {
  en: `The ZIP file holds more than the limit of ${MAX_MEMBERS} files.`,
  ja: `ZIP 内のファイル数が上限の ${MAX_MEMBERS} 個を超えています。`,
};
const DAMAGED = {
  en: 'The ZIP file is cut short or damaged. Download or make it again.',
  ja: 'ZIP ファイルが途中で切れているか、壊れています。ダウンロードし直すか、作り直してください。',
};

export type Entry = FileEntry & { path: string };

export function isZip(head: Uint8Array): boolean {
  return /^PK\p{Cc}{2}/u.test(String.fromCharCode(...head.subarray(0, 'PK00'.length)));
}

function bomb(): KasugaiError {
  return new KasugaiError('tooLarge', {
    en: 'The ZIP file unpacks to far more than real data would, or than it declares (a zip bomb), so it was not read.',
    ja: '展開後のサイズが異常に大きい ZIP ファイル（ZIP 爆弾）のため、読み込みませんでした。',
  });
}

function isSuspect({ path, uncompressedSize, compressedSize }: Entry): boolean {
  return uncompressedSize > compressedSize * MAX_RATIO[/\.dbf$/i.test(path) ? 'dbf' : 'other'];
}

function checkMethod({ path, compressionMethod: method, encrypted: isEncrypted }: Entry): void {
  if (!isEncrypted && Object.values(METHODS).includes(method)) return;

  const cause = isEncrypted
    ? { en: 'has a password', ja: 'にはパスワードがかかっています' }
    : { en: `is packed by method ${method}`, ja: `の圧縮方式（${method}）には対応していません` };

  throw new KasugaiError('unsupported', {
    en: `"${excerpt(path)}" in the ZIP file ${cause.en}. Zip it again with ordinary (Deflate) compression and no password.`,
    ja: `ZIP 内の「${excerpt(path)}」${cause.ja}。パスワードなしの標準の方式（Deflate）で圧縮し直してください。`,
  });
}

async function entriesOf(bytes: Uint8Array): Promise<Entry[]> {
  const entries: Entry[] = [];
  let count = 0;

  try {
    for await (const entry of new ZipReader(
      new Uint8ArrayReader(bytes),
      OPTIONS,
    ).getEntriesGenerator()) {
      if (++count > MAX_MEMBERS) break;

      // macOS decomposes names.
      const path = entry.filename.normalize().replaceAll('\\', '/');
      if (!entry.directory && !NOT_CONTENT.test(path)) entries.push(Object.assign(entry, { path }));
    }
  } catch {
    throw new KasugaiError('invalidData', DAMAGED);
  }
  if (count > MAX_MEMBERS) throw new KasugaiError('tooLarge', TOO_MANY);

  return entries;
}

/** The bytes that may still be unpacked. */
interface Allowance {
  left: number;
  suspect: number;
}

/** A file that came out of an archive shares that archive's. */
const allowances = new WeakMap<DataFile, Allowance>();

/** A ZIP file whose members are unpacked only when they are read. */
export class Archive {
  private readonly byPath: Map<string, Entry>;
  private readonly allowance: Allowance;

  static async of(bytes: Uint8Array, file: DataFile): Promise<Archive> {
    return new Archive(await entriesOf(bytes), file);
  }

  private constructor(
    readonly entries: Entry[],
    private readonly file: DataFile,
  ) {
    this.byPath = new Map(this.entries.map((entry) => [entry.path.toLowerCase(), entry]));
    this.allowance = allowances.get(file) ?? { left: MAX_UNPACKED_BYTES, suspect: HARMLESS_BYTES };
  }

  /** Case is ignored, as it is on the systems where most archives are made. */
  find(path: string): Entry | undefined {
    return this.byPath.get(path.toLowerCase());
  }

  async *chunks(entry: Entry): AsyncIterable<Uint8Array> {
    this.admit(entry);

    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const reader = readable.getReader();
    const stop = () => reader.cancel().catch(() => {});
    const failure = entry.getData(writable).then(
      () => undefined,
      (error: Error) => (stop(), error),
    );

    try {
      for (;;) {
        const { value } = await reader.read().catch(() => ({ value: undefined }));

        this.file.signal.throwIfAborted();
        if (!value) break;
        yield value;
      }
    } finally {
      void stop();
    }

    const error = await failure;
    if (error?.message === ERR_INVALID_UNCOMPRESSED_SIZE) throw bomb();
    if (error) throw new KasugaiError('invalidData', DAMAGED);
  }

  bytes(entry: Entry): Promise<Uint8Array> {
    return bytesOf(this.chunks(entry));
  }

  /** A member as a file for another reader. */
  async open(entry: Entry): Promise<DataFile> {
    const member = new DataFile(await blobOf(this.chunks(entry)), this.file.signal);
    allowances.set(member, this.allowance);

    return member;
  }

  private admit(entry: Entry): void {
    checkMethod(entry);
    if (isSuspect(entry) && (this.allowance.suspect -= entry.uncompressedSize) < 0) throw bomb();
    if ((this.allowance.left -= entry.uncompressedSize) >= 0) return;

    const limit = MAX_UNPACKED_BYTES / MEGABYTE;

    throw new KasugaiError('tooLarge', {
      en: `The ZIP file unpacks to more than the limit of ${limit} MB. Split it, or choose one part with table=.`,
      ja: `ZIP ファイルの展開後のサイズが上限の ${limit} MB を超えています。分割するか、table= で一部を指定してください。`,
    });
  }
}
