/** The ways in which a shapefile states its encoding. */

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
