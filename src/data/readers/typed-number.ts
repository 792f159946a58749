const INTEGER = /^[+-]?\d+$/;

/** The value of a field that is declared a number. What a number would not keep stays text. */
export function typedNumber(text: string): number | string | null {
  if (text === '') return null;

  const number = Number(text);
  if (!Number.isFinite(number)) return text;

  return Number.isSafeInteger(number) || !INTEGER.test(text) ? number : text;
}
