/** The conditions that can be set without SQL, and the SQL that stands for them. */
import { tokenize, type Token } from '../../../../sql-text.ts';

const COMPARISONS = {
  is: '=',
  // Unlike <>, this keeps the rows that have no value.
  isNot: 'IS DISTINCT FROM',
  atLeast: '>=',
  atMost: '<=',
  over: '>',
  under: '<',
};
const BLANKS = { empty: '=', notEmpty: '<>' };

export const TESTS = [
  'is',
  'isNot',
  'contains',
  'atLeast',
  'atMost',
  'over',
  'under',
  'empty',
  'notEmpty',
] as const;

export type Test = (typeof TESTS)[number];

export interface Condition {
  field: string;
  test: Test;
  value: string;
  /** The value is written as a number, and so holds nothing else. */
  isNumber?: boolean;
  /** Compared without width, case, kana type or spaces, as `contains` always is. */
  isFolded?: boolean;
}

export const needsValue = (test: Test): test is Exclude<Test, keyof typeof BLANKS> =>
  !(test in BLANKS);

const quoted = (text: string, mark: string) => mark + text.replaceAll(mark, mark + mark) + mark;

function print({ field, test, value, isNumber, isFolded }: Condition): string {
  const name = quoted(field, '"');
  const literal = isNumber ? value : quoted(value, "'");
  if (!needsValue(test)) return `coalesce(trim(CAST(${name} AS TEXT)), '') ${BLANKS[test]} ''`;
  if (test === 'contains') return `contains(fold(${name}), fold(${literal}))`;

  return isFolded
    ? `fold(${name}) ${COMPARISONS[test]} fold(${literal})`
    : `${name} ${COMPARISONS[test]} ${literal}`;
}

export function printConditions(conditions: Condition[]): string {
  return conditions.map(print).join(' AND ');
}

/** Tries each test on the field and the value in the tokens, until one prints the same. */
function read(tokens: Token[]): Condition | undefined {
  const named = tokens.find(({ kind }) => kind === 'name') ?? tokens[0];
  const literal = tokens.find(({ kind }) => kind === 'string' || kind === 'number');
  if (!named || !literal) return undefined;

  const meaning = (list: Token[]) =>
    JSON.stringify(
      list.map(({ kind, key, value }, at) =>
        kind === 'name' || (kind === 'word' && at === 0) ? value : [kind, key || value],
      ),
    );
  const isNumber = literal.kind === 'number';
  const sign = tokens.at(-2)?.key === '-' ? '-' : '';
  const folding = tokens[0]!.key === 'FOLD' && tokens[1]?.key === '(' && { isFolded: true };

  return TESTS.map((test) => ({
    field: named.value,
    test,
    isNumber,
    value: sign + literal.value,
    ...folding,
  })).find((condition) => meaning(tokenize(print(condition))) === meaning(tokens));
}

/** Undefined if the SQL says anything that a list of conditions cannot. */
export function readConditions(sql: string): Condition[] | undefined {
  const clauses: Token[][] = [];

  for (const [at, token] of tokenize(sql).entries()) {
    if (at === 0 || token.key === 'AND') clauses.push([]);
    if (token.key !== 'AND') clauses.at(-1)!.push(token);
  }
  const conditions = clauses.map(read);

  return conditions.every((condition) => !!condition) ? conditions : undefined;
}
