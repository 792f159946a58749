import { KasugaiError } from '../../errors.ts';
import { excerpt } from '../values.ts';
import { DataFile } from './file.ts';
import { blobOf } from './text-pieces.ts';
import { damagedZip, entriesOf, type Entry } from './zip-directory.ts';

const MEGABYTE = 1024 * 1024;
/** Of all that is read from one ZIP file, and from those inside it. */
const MAX_UNPACKED_BYTES = 512 * MEGABYTE;
/** Real data stays well under these. A DBF table is mostly padding. */
const MAX_RATIO = { dbf: 700, other: 200 };
/** So much may come from members that are packed more tightly than that. */
const HARMLESS_BYTES = 32 * MEGABYTE;
/** A browser unpacks all that it is handed at once, so this bounds what a false size can cost. */
const PACKED_PIECE_BYTES = 16 * 1024;

const METHODS = { stored: 0, deflated: 8 };
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, METHODS.deflated, 0, 0, 0, 0, 0, 0, 0);
/** Folders, and what macOS and other systems add to an archive. */
const NOT_CONTENT = /\/$|(^|\/)(__MACOSX\/|\._)/;

export function isZip(head: Uint8Array): boolean {
  return /^PK\p{Cc}{2}/u.test(String.fromCharCode(...head.subarray(0, 'PK00'.length)));
}

function bomb(): KasugaiError {
  return new KasugaiError('tooLarge', {
    en: 'The ZIP file unpacks to far more than real data would, or than it declares (a zip bomb), so it was not read.',
    ja: '展開後のサイズが異常に大きい ZIP ファイル（ZIP 爆弾）のため、読み込みませんでした。',
  });
}

function isSuspect({ path, size, packed }: Entry): boolean {
  return size > packed.length * MAX_RATIO[/\.dbf$/i.test(path) ? 'dbf' : 'other'];
}

function checkMethod({ path, method, isEncrypted }: Entry): void {
  if (!isEncrypted && Object.values(METHODS).includes(method)) return;

  const cause = isEncrypted
    ? { en: 'has a password', ja: 'にはパスワードがかかっています' }
    : { en: `is packed by method ${method}`, ja: `の圧縮方式（${method}）には対応していません` };

  throw new KasugaiError('unsupported', {
    en: `"${excerpt(path)}" in the ZIP file ${cause.en}. Zip it again with ordinary (Deflate) compression and no password.`,
    ja: `ZIP 内の「${excerpt(path)}」${cause.ja}。パスワードなしの標準の方式（Deflate）で圧縮し直してください。`,
  });
}

/** Framed as gzip, so that the browser checks the checksum as well. */
function* gzipOf({ packed, crc, size }: Entry): Generator<Uint8Array, void> {
  yield GZIP_HEADER;
  for (let at = 0; at < packed.length; at += PACKED_PIECE_BYTES) {
    yield packed.subarray(at, at + PACKED_PIECE_BYTES);
  }
  yield new Uint8Array(Uint32Array.of(crc, size).buffer);
}

function inflated(entry: Entry): ReadableStreamDefaultReader<Uint8Array> {
  const pieces = gzipOf(entry);
  const packed = new ReadableStream<Uint8Array>({
    pull(controller) {
      const { done, value } = pieces.next();

      if (done) controller.close();
      else controller.enqueue(value);
    },
  });

  return packed
    .pipeThrough(new DecompressionStream('gzip') as TransformStream<Uint8Array, Uint8Array>)
    .getReader();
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
  readonly entries: Entry[];
  private readonly byPath: Map<string, Entry>;
  private readonly allowance: Allowance;

  constructor(
    bytes: Uint8Array,
    private readonly file: DataFile,
  ) {
    this.entries = entriesOf(bytes).filter(({ path }) => !NOT_CONTENT.test(path));
    this.byPath = new Map(this.entries.map((entry) => [entry.path.toLowerCase(), entry]));
    this.allowance = allowances.get(file) ?? { left: MAX_UNPACKED_BYTES, suspect: HARMLESS_BYTES };
  }

  /** Case is ignored, as it is on the systems where most archives are made. */
  find(path: string): Entry | undefined {
    return this.byPath.get(path.toLowerCase());
  }

  async *chunks(entry: Entry): AsyncIterable<Uint8Array> {
    this.admit(entry);
    if (entry.method === METHODS.stored) {
      yield entry.packed;
      return;
    }

    const reader = inflated(entry);
    let left = entry.size;

    try {
      for (;;) {
        const { value } = await reader.read().catch(() => Promise.reject(damagedZip()));

        this.file.signal.throwIfAborted();
        if (!value) return;
        if ((left -= value.length) < 0) throw bomb();
        yield value;
      }
    } finally {
      reader.cancel().catch(() => {});
    }
  }

  async bytes(entry: Entry): Promise<Uint8Array> {
    let bytes: Uint8Array | undefined;
    let at = 0;

    for await (const chunk of this.chunks(entry)) {
      (bytes ??= new Uint8Array(entry.size)).set(chunk, at);
      at += chunk.length;
    }

    return bytes ?? new Uint8Array();
  }

  /** A member as a file for another reader. */
  async open(entry: Entry): Promise<DataFile> {
    const member = new DataFile(await blobOf(this.chunks(entry)), this.file.signal);
    allowances.set(member, this.allowance);

    return member;
  }

  private admit(entry: Entry): void {
    checkMethod(entry);
    if (isSuspect(entry) && (this.allowance.suspect -= entry.size) < 0) throw bomb();
    if (entry.method === METHODS.stored && entry.size !== entry.packed.length) throw damagedZip();
    if ((this.allowance.left -= entry.size) >= 0) return;

    const limit = MAX_UNPACKED_BYTES / MEGABYTE;

    throw new KasugaiError('tooLarge', {
      en: `The ZIP file unpacks to more than the limit of ${limit} MB. Split it, or choose one part with table=.`,
      ja: `ZIP ファイルの展開後のサイズが上限の ${limit} MB を超えています。分割するか、table= で一部を指定してください。`,
    });
  }
}
