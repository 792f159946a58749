import Encoding from 'encoding-japanese';

/** The encodings that are told apart, the likelier first, by the library's name and the browser's. */
const LABELS: Record<string, string> = {
  UTF8: 'utf-8',
  EUCJP: 'euc-jp',
  SJIS: 'shift_jis',
  UTF16LE: 'utf-16le',
  UTF16BE: 'utf-16be',
};
/** The library takes it as proof that text is not UTF-8, so it is not shown any. */
const ESCAPE = 0x1b;

/** For bytes whose encoding nothing states. */
export function decoderFor(bytes: Uint8Array): TextDecoder {
  const shown = bytes.includes(ESCAPE) ? bytes.map((byte) => (byte === ESCAPE ? 1 : byte)) : bytes;

  return new TextDecoder(LABELS[Encoding.detect(shown, Object.keys(LABELS)) || 'UTF8']);
}
