import { lacking } from '../problems.ts';
import type { Cursor } from './cursor.ts';

const ANYTHING = /^/;
const ON = /^(true|1)$/i;
const OFF = /^(false|0)$/i;
const SEPARATOR = /^([,;|\t]|\\t)$/;

/** The values, by argument, that ask for nothing but what our readers do by themselves. */
const HARMLESS = new Map(
  Object.entries({
    all_varchar: OFF,
    auto_detect: ON,
    binary_as_string: ANYTHING,
    buffer_size: ANYTHING,
    compression: /^(auto|none)$/i,
    delim: SEPARATOR,
    encoding: /^(utf-?(8|16)|shift[-_]?jis|sjis|cp932|windows-31j)$/i,
    escape: /^"$/,
    file_row_number: OFF,
    filename: OFF,
    format: /^(auto|array|newline_delimited|nd)$/i,
    header: ON,
    hive_partitioning: OFF,
    ignore_errors: ANYTHING,
    keep_wkb: ANYTHING,
    layer: ANYTHING,
    max_batch_size: ANYTHING,
    max_line_size: ANYTHING,
    maximum_object_size: ANYTHING,
    normalize_names: OFF,
    null_padding: ANYTHING,
    nullstr: /^$/,
    parallel: ANYTHING,
    quote: /^"$/,
    sample_size: ANYTHING,
    sep: SEPARATOR,
    sheet: ANYTHING,
    skip: /^0$/,
    strict_mode: ANYTHING,
    union_by_name: ANYTHING,
  }),
);

/** Moves past a call of `read_csv` or its like, refusing an argument that we would not honour. */
export function checkReaderCall(cursor: Cursor): void {
  const reader = cursor.name();

  cursor.expect('(');
  if (cursor.take('[')) {
    cursor.list(() => cursor.name());
    cursor.expect(']');
  } else {
    cursor.name();
  }

  while (cursor.take(',')) {
    const name = cursor.name();
    if (!cursor.takeOne('=', ':=', '=>')) throw cursor.unexpected('=');

    const value = (cursor.takeOne('-') ?? '') + cursor.next().value;
    if (!HARMLESS.get(name.toLowerCase())?.test(value))
      throw lacking(`${name}=${value} (${reader})`);
  }
  cursor.expect(')');
}
