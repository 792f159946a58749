import { childOf, childrenOf, type Element } from './xml.ts';

/** The ids of Excel's own formats for dates and times. From 27 they are East Asian ones. */
const BUILT_IN: [first: number, last: number, code: string][] = [
  [14, 17, 'y'],
  [18, 21, 'h'],
  [22, 22, 'y h'],
  [27, 31, 'y'],
  [32, 33, 'h'],
  [34, 36, 'y'],
  [45, 47, 'h'],
  [50, 58, 'y'],
];
/** Quoted and escaped text, padding, and colours, locales and conditions in brackets. */
const DECORATION = /"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|g\/標準|e[+-]/gi;
/** Zeros that pad a code, such as `00000` or `000-0000`. */
const PADDED = /^0[0-]*0$/;

const SECONDS_PER_DAY = 86_400;
const SEXAGESIMAL = 60;
/** The serial number of 1 January 1970 in each system. */
const EPOCH = { 1900: 25_569, 1904: 24_107 };
/** Excel counts a 29 February 1900, so earlier serial numbers are a day behind. */
const FALSE_LEAP_DAY = 60;
const LAST_SERIAL = 2_958_465;

/** Writes the number in a cell as text that keeps its meaning. */
export type CellFormat = (value: number) => string;

function clockOf(seconds: number): string {
  const minutes = Math.floor(seconds / SEXAGESIMAL);
  const parts = [Math.floor(minutes / SEXAGESIMAL), minutes % SEXAGESIMAL];
  const rest = seconds % SEXAGESIMAL;

  return [...parts, ...(rest ? [rest] : [])].map((part) => String(part).padStart(2, '0')).join(':');
}

function dateOf(serial: number, is1904: boolean): string {
  const days = serial - EPOCH[is1904 ? 1904 : 1900] + Number(!is1904 && serial < FALSE_LEAP_DAY);
  const date = new Date(Math.round(days * SECONDS_PER_DAY) * 1000);

  return date.toISOString().replace(/(T00:00:00)?\.000Z$/, '');
}

function padded(pattern: string): CellFormat {
  const width = pattern.replaceAll('-', '').length;

  return (value) => {
    const digits = [...String(value).padStart(width, '0')];
    if (!Number.isInteger(value) || value < 0 || digits.length > width) return String(value);

    return pattern.replace(/0/g, () => digits.shift()!);
  };
}

function formatOf(code: string, is1904: boolean): CellFormat | undefined {
  const pattern = code.split(';')[0]!.replace(/\\-|"-"/g, '-');
  const tokens = pattern.replace(DECORATION, '');
  if (PADDED.test(pattern)) return padded(pattern);
  if (!/[ymdhsge]/i.test(tokens)) return undefined;

  const isClock = /[hs]/i.test(tokens) && !/[ydge]/i.test(tokens);
  const isElapsed = tokens.includes('[');

  return (value) => {
    if (!(value >= 0 && value <= LAST_SERIAL)) return String(value);

    // A time of day may run past midnight, as 25:00 does, but not into a real date.
    return isClock && (isElapsed || value < 2)
      ? clockOf(Math.round(value * SECONDS_PER_DAY))
      : dateOf(value, is1904);
  };
}

/** By a cell's style number. Undefined where its number is best left as it is. */
export function cellFormats(styles: Element | undefined, is1904: boolean) {
  const custom = new Map(
    childrenOf(childOf(styles, 'numFmts'), 'numFmt').map(({ attributes }) => [
      Number(attributes.numFmtId),
      attributes.formatCode,
    ]),
  );

  return childrenOf(childOf(styles, 'cellXfs'), 'xf').map(({ attributes }) => {
    const id = Number(attributes.numFmtId);
    const code = custom.get(id) ?? BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2];

    return code ? formatOf(code, is1904) : undefined;
  });
}
