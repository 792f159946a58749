const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isEmpty(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && !value.trim());
}

/** An attribute value as people read it. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return String(value);

  return value === undefined || value === null ? '' : JSON.stringify(value);
}

/** Text with full-width digits and typographic minus signs made plain. */
export function plainDigits(text: string): string {
  return text.normalize('NFKC').replace(/[−‐–]/g, '-').trim();
}

/** The number that a value is or spells ("12", "１２", "1,200"), else NaN. */
export function numberOf(value: unknown): number {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string') return NaN;
  if (DECIMAL.test(value)) return Number(value);

  const text = plainDigits(value);

  return DECIMAL.test(text) || GROUPED.test(text) ? Number(text.replaceAll(',', '')) : NaN;
}

const MAX_QUOTED_LENGTH = 40;

/** Text from a file, short enough to stand in a message. */
export function excerpt(text: string): string {
  const line = text.slice(0, MAX_QUOTED_LENGTH).replace(/[\s\p{Cc}]+/gu, ' ');

  return text.length > MAX_QUOTED_LENGTH ? `${line}…` : line;
}

export const recordOf = (value: unknown) => (isRecord(value) ? value : {});
