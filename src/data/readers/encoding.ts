/** The encodings of tables and of names in a ZIP file, which often go unstated. */

const FIRST_NON_ASCII = 0x80;
/** Kana and common kanji begin with these in Shift_JIS. Western letters rarely do, or run to three. */
const SHIFT_JIS = /[\x81-\x9f]|[\xa1-\xfe]{3}/;

/** Windows code pages whose number is not part of their name. */
const CODE_PAGES: Record<string, string> = {
  866: 'ibm866',
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  65001: 'utf-8',
};
/** The language bytes that can be trusted. Programs write those for "ANSI" whatever they store. */
const LANGUAGES: Record<number, string> = {
  0x13: '932',
  0x26: '866',
  0x4d: '936',
  0x4e: '949',
  0x4f: '950',
  0x65: '866',
  0xc8: '1250',
  0xc9: '1251',
};

/** Reads what a .cpg file says: `UTF-8`, `SJIS`, `932`, `CP932`, `ANSI 1252`, `88591`. */
export function encodingNamed(name = ''): string | undefined {
  const page = /^(?:cp|ms|ansi|oem|windows)?[ _-]?(\d+)$/i.exec(name.trim())?.[1];
  const label = page
    ? (CODE_PAGES[page] ??
      page.replace(/^8859|^(?=125|874)/, (iso) => (iso ? 'iso-8859-' : 'windows-')))
    : name;

  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

export const encodingOfLanguage = (byte: number) => encodingNamed(LANGUAGES[byte]);
export const isAscii = (bytes: Uint8Array) => bytes.every((byte) => byte < FIRST_NON_ASCII);

/** Undefined if the bytes are not UTF-8. They may end in the middle of a character, which is lost. */
export function utf8Of(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
  } catch {
    return undefined;
  }
}

function encodingOfOne(bytes: Uint8Array): string {
  if (/[^\p{ASCII}]/u.test(utf8Of(bytes) ?? '')) return 'utf-8';

  return SHIFT_JIS.test(String.fromCharCode(...bytes)) ? 'shift_jis' : 'windows-1252';
}

/** The likeliest encoding of some short texts, none of which is plain ASCII. */
export function likeliestEncoding(texts: Uint8Array[]): string {
  const votes = texts.map(encodingOfOne);
  const count = (encoding: string) => votes.filter((vote) => vote === encoding).length;

  return ['utf-8', 'shift_jis', 'windows-1252'].sort((a, b) => count(b) - count(a))[0]!;
}
