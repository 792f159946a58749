import type { Scalar } from '../scalars.ts';

/** Dates are ISO text, and a geometry is a handle. `any` is a number in one row and text in another. */
export type Type =
  'any' | 'boolean' | 'date' | 'geometry' | 'null' | 'number' | 'text' | 'timestamp';

export interface Kind {
  type: Type;
  /** A number's decimal places, 0 for an integer. A double has none. */
  scale?: number;
  /**
   * What is known of a text: no value is a number, some are objects or lists, all are dates, or most
   * are numbers or times of day.
   */
  spells?: 'words' | 'json' | 'date' | 'timestamp' | 'number' | 'time';
}

export type Read = (row: number) => Scalar;

/**
 * How a table is gone through. `stored` computes its columns for every row first, which lets SQLite
 * index them. `probed` gives the rows near a geometry.
 */
export type Reading = 'once' | 'stored' | 'probed';

/** One mention of a dataset in a query. */
export interface Scan {
  readonly reading: Reading;
  /** The SQL of a value that depends on nothing but the row. Equal keys mean equal values. */
  column(key: string, read: Read): string;
}

/** An expression in SQLite's SQL, and what DuckDB would know of its type. */
export interface Term extends Kind {
  sql: string;
  /** Gives the value without SQLite: for a row of `scan`, or with no `scan` for any row. */
  read?: Read;
  scan?: Scan;
  /** For messages: a column's name. */
  name?: string;
  /** The same geometry, kept only until it is computed again. */
  fleeting?: () => Term;
}

export const BOOLEAN: Kind = { type: 'boolean' };
export const DOUBLE: Kind = { type: 'number' };
export const INTEGER: Kind = { type: 'number', scale: 0 };
export const TEXT: Kind = { type: 'text' };
export const TIME: Kind = { type: 'text', spells: 'time' };
export const ANY: Kind = { type: 'any' };

export function kindOf({ type, scale, spells }: Kind): Kind {
  return { type, scale, spells };
}

/** The only way by which a user's value enters the SQL. */
function literalOf(value: Scalar): string {
  if (typeof value === 'string')
    return `('${value.replaceAll("'", "''").replaceAll('\0', "'||char(0)||'")}')`;

  return `(${String(value).replace('Infinity', '9e999')})`;
}

export function constant(value: Scalar, kind: Kind): Term {
  return { ...kindOf(kind), sql: literalOf(value), read: () => value };
}

export const NULL = constant(null, { type: 'null' });

export function isConstant(term: Term): term is Term & { read: Read } {
  return term.read !== undefined && term.scan === undefined;
}

export function native(kind: Kind, sql: string): Term {
  return { ...kindOf(kind), sql: `(${sql})` };
}

export function listed(terms: Term[]): string {
  return terms.map(({ sql }) => sql).join(', ');
}

/** A value that the query spells out, and that therefore costs nothing to look at. */
export function isLiteral(term: Term): term is Term & { read: Read } {
  return isConstant(term) && term.sql.startsWith('(');
}
