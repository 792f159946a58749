/** Typed values as attributes, which are what JSON can hold. */

const FLOAT_DIGITS = [6, 7, 8];
const HEX_DIGITS = new TextEncoder().encode('0123456789abcdef');
const decoder = new TextDecoder();

export const viewOf = ({ buffer, byteOffset, byteLength }: Uint8Array) =>
  new DataView(buffer, byteOffset, byteLength);

export const textOfBytes = (bytes: Uint8Array) => decoder.decode(bytes);

/** As text where a number would lose digits. */
export function integerCell(value: bigint): number | string {
  const number = Number(value);

  return Number.isSafeInteger(number) ? number : String(value);
}

/** Data frames write NaN for a missing value. */
export function doubleCell(value: number): number | string | null {
  if (Number.isFinite(value)) return value;

  return Number.isNaN(value) ? null : String(value);
}

/** The number that was meant: 0.1, not 0.10000000149011612. */
export function floatCell(value: number): number | string | null {
  for (const digits of FLOAT_DIGITS) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return doubleCell(short);
  }

  return doubleCell(Number(value.toPrecision(9)));
}

export function binaryCell(bytes: Uint8Array): string {
  const digits = new Uint8Array(bytes.length * 2);

  for (let at = 0; at < bytes.length; at++) {
    digits[2 * at] = HEX_DIGITS[bytes[at]! >> 4]!;
    digits[2 * at + 1] = HEX_DIGITS[bytes[at]! & 0xf]!;
  }

  return textOfBytes(digits);
}

/** Text that is not JSON stays text. */
export function jsonCell(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
