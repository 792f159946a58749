import type { Phrase } from '../../language.ts';
import { isAscii, likeliestEncoding, utf8Of } from './encoding.ts';

/** Old Windows programs end a text file with it. */
const END_OF_FILE = 0x1a;
/** Both bytes of UTF-16's byte order mark are at least this. */
const UTF_16_MARK = 0xfe;
const SAMPLE = { count: 100, bytes: 64 };

const WESTERN = {
  en: 'The file is not UTF-8 or Japanese text, and was read as Western European (Windows-1252). If letters look wrong, save it as UTF-8.',
  ja: 'UTF-8 でも日本語の文字コードでもないため、西欧の文字コード（Windows-1252）として読み込みました。文字化けする場合は UTF-8 で保存し直してください。',
};

/** The first stretches that are not plain ASCII. */
function samplesOf(bytes: Uint8Array): Uint8Array[] {
  const samples = [];

  for (let at = 0; at < bytes.length && samples.length < SAMPLE.count; at += SAMPLE.bytes) {
    const sample = bytes.subarray(at, at + SAMPLE.bytes);

    if (!isAscii(sample)) samples.push(sample);
  }

  return samples;
}

/**
 * The detecting decoder is left only what it must have. It is ten times slower, and takes for
 * Shift_JIS both Western text and UTF-8 that has a control character.
 */
async function decoded(bytes: Uint8Array): Promise<[text: string, warning?: Phrase]> {
  const isUtf16 = bytes.subarray(0, 2).some((byte) => byte === 0 || byte >= UTF_16_MARK);

  if (!isUtf16) {
    const text = utf8Of(bytes);
    if (text !== undefined) return [text];

    const encoding = likeliestEncoding(samplesOf(bytes));
    if (encoding === 'windows-1252') return [new TextDecoder(encoding).decode(bytes), WESTERN];
  }

  return [(await import('../../decode.ts')).decode(bytes)];
}

/** One file can mix line ends, and the parser takes only one kind, so all become LF. */
export async function csvText(bytes: Uint8Array) {
  const [text, warning] = await decoded(
    bytes.at(-1) === END_OF_FILE ? bytes.subarray(0, -1) : bytes,
  );

  return { text: text.replace(/\r\n?/g, '\n'), warnings: warning ? [warning] : [] };
}
