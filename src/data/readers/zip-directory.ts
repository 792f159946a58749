import { KasugaiError } from '../../errors.ts';
import { isAscii, likeliestEncoding } from './encoding.ts';

const MAX_MEMBERS = 10_000;
const MAX_NAME_SAMPLES = 100;

/** The records of a ZIP file: each one's signature, its fixed length, and where its fields lie. */
const END = { signature: 0x06054b50, bytes: 22, count: 10, start: 16, maxComment: 0xffff };
const LOCATOR_64 = { signature: 0x07064b50, bytes: 20, end: 8 };
const END_64 = { count: 32, start: 48 };
const CENTRAL = {
  signature: 0x02014b50,
  bytes: 46,
  flags: 8,
  method: 10,
  crc: 16,
  packedSize: 20,
  size: 24,
  name: 28,
  extra: 30,
  comment: 32,
  local: 42,
};
const LOCAL = { bytes: 30, name: 26, extra: 28 };
const FLAGS = { encrypted: 0x1, utf8: 0x800 };
/** A field with this value is in the extra field for 64-bit sizes. */
const IN_ZIP_64 = 0xffff_ffff;
const EXTRA = { bytes: 4, length: 2, zip64: 1, field: 8 };

export interface Entry {
  path: string;
  method: number;
  isEncrypted: boolean;
  crc: number;
  /** What the directory says that it unpacks to. */
  size: number;
  packed: Uint8Array;
}

export function damagedZip(): KasugaiError {
  return new KasugaiError('invalidData', {
    en: 'The ZIP file is cut short or damaged. Download or make it again.',
    ja: 'ZIP ファイルが途中で切れているか、壊れています。ダウンロードし直すか、作り直してください。',
  });
}

class Directory {
  private readonly view: DataView;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  list() {
    const { count, start } = this.bounds();
    if (count > MAX_MEMBERS) {
      throw new KasugaiError('tooLarge', {
        en: `The ZIP file holds more than the limit of ${MAX_MEMBERS} files.`,
        ja: `ZIP 内のファイル数が上限の ${MAX_MEMBERS} 個を超えています。`,
      });
    }

    let at = start;

    return Array.from({ length: count }, () => {
      const entry = this.entryAt(at);
      at = entry.next;

      return entry;
    });
  }

  private short = (at: number) => this.view.getUint16(at, true);
  private long = (at: number) => this.view.getUint32(at, true);
  private huge = (at: number) => Number(this.view.getBigUint64(at, true));

  private bounds() {
    const { short, long, huge } = this;
    const last = this.bytes.length - END.bytes;
    let end = last;

    while (long(end) !== END.signature) if (last - --end > END.maxComment) throw damagedZip();

    const locator = end - LOCATOR_64.bytes;
    if (locator < 0 || long(locator) !== LOCATOR_64.signature) {
      return { count: short(end + END.count), start: long(end + END.start) };
    }

    const end64 = huge(locator + LOCATOR_64.end);

    return { count: huge(end64 + END_64.count), start: huge(end64 + END_64.start) };
  }

  private entryAt(at: number) {
    const { bytes, short, long, huge } = this;
    if (long(at) !== CENTRAL.signature) throw damagedZip();

    const nameEnd = at + CENTRAL.bytes + short(at + CENTRAL.name);
    const extraEnd = nameEnd + short(at + CENTRAL.extra);
    let extra = nameEnd;

    while (extra < extraEnd && short(extra) !== EXTRA.zip64) {
      extra += EXTRA.bytes + short(extra + EXTRA.length);
    }

    let wide = 0;
    const [size, packedSize, local] = [CENTRAL.size, CENTRAL.packedSize, CENTRAL.local].map(
      (field) =>
        long(at + field) === IN_ZIP_64 && extra < extraEnd
          ? huge(extra + EXTRA.bytes + EXTRA.field * wide++)
          : long(at + field),
    ) as [number, number, number];
    const start = local + LOCAL.bytes + short(local + LOCAL.name) + short(local + LOCAL.extra);
    const flags = short(at + CENTRAL.flags);

    return {
      name: bytes.subarray(at + CENTRAL.bytes, nameEnd),
      isUtf8: (flags & FLAGS.utf8) !== 0,
      isEncrypted: (flags & FLAGS.encrypted) !== 0,
      method: short(at + CENTRAL.method),
      crc: long(at + CENTRAL.crc),
      size,
      packed: bytes.subarray(start, start + packedSize),
      next: extraEnd + short(at + CENTRAL.comment),
    };
  }
}

/** What a ZIP file holds. Japanese Windows writes names in Shift_JIS, and macOS decomposes them. */
export function entriesOf(bytes: Uint8Array): Entry[] {
  let entries: ReturnType<Directory['list']>;

  try {
    entries = new Directory(bytes).list();
  } catch (error) {
    throw error instanceof RangeError ? damagedZip() : error;
  }

  const unmarked = entries.filter(({ name, isUtf8 }) => !isUtf8 && !isAscii(name));
  const samples = unmarked.slice(0, MAX_NAME_SAMPLES).map(({ name }) => name);
  const [marked, guessed] = [new TextDecoder(), new TextDecoder(likeliestEncoding(samples))];

  return entries.map(({ name, isUtf8, ...entry }) => ({
    ...entry,
    path: (isUtf8 ? marked : guessed).decode(name).normalize().replaceAll('\\', '/'),
  }));
}
