/** The parsed form of DuckDB's SQL and of QGIS expressions. */
import type { FileReference } from '../../../sql-text.ts';

export type Dialect = 'duckdb' | 'qgis';

export type Expression =
  | { kind: 'literal'; value: string | boolean | null }
  | { kind: 'number'; value: number | bigint; scale: number | undefined }
  | { kind: 'column'; path: string[] }
  | { kind: 'operation'; operator: string; operands: Expression[] }
  | { kind: 'case'; branches: [when: Expression, then: Expression][]; otherwise: Expression }
  | { kind: 'cast'; operand: Expression; type: string; sizes: number[]; isTry: boolean }
  | { kind: 'interval'; amount: Expression; unit: string }
  | { kind: 'subquery'; query: Query }
  | { kind: 'exists'; query: Query }
  | { kind: 'inQuery'; operand: Expression; query: Query }
  | Call;

export interface Call {
  kind: 'call';
  name: string;
  args: Expression[];
  isDistinct?: boolean;
  orderBy?: Ordering[];
  filter?: Expression;
  /** `frame` is SQL, made of keywords and digits. */
  over?: { partitionBy: Expression[]; orderBy: Ordering[]; frame: string };
}

export interface Ordering {
  key: Expression;
  isDescending: boolean;
  hasNullsFirst: boolean;
}

export interface Star {
  kind: 'star';
  table: string | undefined;
  excluded: string[];
  replaced: Item[];
}

export interface Item {
  kind: 'item';
  expression: Expression;
  name: string;
  isAliased: boolean;
}

export interface Naming {
  alias: string | undefined;
  columnNames: string[];
}

export type Source = Naming &
  (
    | { kind: 'files'; files: FileReference[] }
    | { kind: 'named'; name: string }
    | { kind: 'query'; query: Query }
  );

/** The first table of a FROM clause is a join without a condition. */
export interface Join {
  side: 'INNER' | 'LEFT' | 'RIGHT' | 'FULL';
  source: Source;
  on?: Expression;
  using?: string[];
}

export interface Select {
  kind: 'select';
  isDistinct: boolean;
  items: (Item | Star)[];
  from: Join[];
  where: Expression | undefined;
  groupBy: Expression[] | 'all' | undefined;
  having: Expression | undefined;
  qualify: Expression | undefined;
}

export type Body =
  | Select
  | { kind: 'values'; rows: Expression[][] }
  | { kind: 'nested'; query: Query }
  | { kind: 'compound'; operator: string; left: Body; right: Body };

export interface Query {
  isRecursive: boolean;
  tables: { name: string; columnNames: string[]; query: Query }[];
  body: Body;
  orderBy: Ordering[] | 'all';
  limit: Expression | undefined;
  offset: Expression | undefined;
}

/** A number must be whole. */
export function literal(value: string | number | boolean | null): Expression {
  return typeof value === 'number'
    ? { kind: 'number', value, scale: 0 }
    : { kind: 'literal', value };
}

export function operation(operator: string, ...operands: Expression[]): Expression {
  return { kind: 'operation', operator, operands };
}

export function call(name: string, ...args: Expression[]): Call {
  return { kind: 'call', name, args };
}
