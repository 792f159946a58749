/** Finds the web addresses and phone numbers in an attribute's value. All else stays text. */

export interface Piece {
  text: string;
  href?: string;
}

const WEB_ADDRESS = /https?:\/\/[\w\-.~:/?#[\]@!$&*+,;=%()]*[\w/=#]/;
/** A Japanese or international number with its usual dashes or brackets. */
const PHONE_NUMBER =
  /(?<![\w-])(?:\(0\d{1,4}\) ?|0\d{1,4}[-(]|\+\d{1,3}[- ]\d{1,4}[- ])\d{1,4}[-) ]\d{3,4}(?![\w-])/;
const LINKS = new RegExp(`${WEB_ADDRESS.source}|${PHONE_NUMBER.source}`, 'g');
const PHONE_FIELD = /tel\b|phone|電話|連絡先/i;
const NOT_TO_CALL = /fax|ファ[ッ]?クス|郵便|zip|code|コード/i;
const PHONE_DIGITS = { min: 10, max: 15 };

/** Character for character, so that positions in the result are positions in the text. */
const narrow = (text: string) =>
  text
    .replace(/[０-９＋（）]/g, (wide) => wide.normalize('NFKC'))
    .replace(/(?<=[\d)])[－‐−―ー](?=\d)/g, '-');

function phoneLink(number: string): string | undefined {
  const dialled = number.replace(/[^\d+]/g, '');

  return dialled.length >= PHONE_DIGITS.min && dialled.length <= PHONE_DIGITS.max
    ? `tel:${dialled}`
    : undefined;
}

export function isEmpty(value: unknown): boolean {
  return (value ?? '') === '' || (typeof value === 'string' && value.trim() === '');
}

export function piecesOf(field: string, value: unknown): Piece[] {
  const text = typeof value === 'string' ? value.trim() : JSON.stringify(value);
  const plain = narrow(text);
  const canCall = !NOT_TO_CALL.test(field);

  if (/^https?:\/\/\S+$/i.test(text)) return [{ text, href: text }];
  // Digits alone are a phone number only where the field's name says so.
  if (canCall && PHONE_FIELD.test(field) && /^[+(]?\d[\d\-() ]+$/.test(plain)) {
    return [{ text, href: phoneLink(plain) }];
  }

  const pieces: Piece[] = [];
  let end = 0;
  for (const { 0: found, index } of plain.matchAll(LINKS)) {
    const href = found.startsWith('http') ? found : canCall ? phoneLink(found) : undefined;

    pieces.push(
      { text: text.slice(end, index) },
      { text: text.slice(index, (end = index + found.length)), href },
    );
  }

  return [...pieces, { text: text.slice(end) }].filter((piece) => piece.text);
}
