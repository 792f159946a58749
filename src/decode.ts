import Encoding from 'encoding-japanese';

/** Bytes as text, whether they are UTF-8, UTF-16, Shift_JIS or EUC-JP. */
export function decode(bytes: Uint8Array): string {
  return Encoding.convert(bytes, { to: 'UNICODE', from: 'AUTO', type: 'string' }).replace(
    /^\uFEFF/,
    '',
  );
}
