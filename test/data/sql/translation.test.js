import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { KasugaiError } from '../../../src/errors.ts';
import { everyRow, kept, select, table } from './support.js';

const SETTINGS = { seed: 3, numRuns: 400 };
const TEXT_FIELD = `名 "称'; --`;
/** How tightly each form binds. Brackets are written only where these call for them. */
const [OR, AND, NOT, IS, COMPARISON, SUM, PRODUCT, ATOM] = [1, 2, 3, 4, 5, 6, 7, 8];

const quoted = (text, mark) => mark + text.replaceAll(mark, mark + mark) + mark;
const node = (level, sql, value) => ({ level, sql, value, toString: () => sql });
const within = (level, { sql, level: own }) => (own < level ? `(${sql})` : sql);
const strict = (compute) => (a, b) => (a === null || b === null ? null : compute(a, b));

const LOGIC = {
  AND: (a, b) => (a === false || b === false ? false : a && b),
  OR: (a, b) => (a || b ? true : a === null || b === null ? null : false),
};
const ARITHMETIC = {
  '+': [SUM, (a, b) => a + b],
  '-': [SUM, (a, b) => a - b],
  '*': [PRODUCT, (a, b) => a * b],
  '//': [PRODUCT, (a, b) => (b === 0 ? null : Math.trunc(a / b))],
  '%': [PRODUCT, (a, b) => (b === 0 ? null : a % b)],
};
const COMPARISONS = {
  '=': (a, b) => a === b,
  '<>': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>=': (a, b) => a >= b,
};

function infix(level, sign, left, right, compute) {
  const sql = `${within(level === COMPARISON ? SUM : level, left)} ${sign} ${within(level + 1, right)}`;

  return node(level, sql, (row) => compute(left.value(row), right.value(row)));
}

function isLike([first, ...text], [sign, ...pattern]) {
  if (sign === undefined) return first === undefined;

  const rest = first === undefined ? undefined : text;
  if (sign === '%')
    return (
      isLike(rest ? [first, ...text] : [], pattern) || (!!rest && isLike(rest, [sign, ...pattern]))
    );

  return !!rest && (sign === '_' || sign === first) && isLike(rest, pattern);
}

const digits = fc.integer({ min: -9, max: 9 });
const words = fc.string({
  unit: fc.constantFrom('a', 'A', '𠮷', "'", '%', '_', '\\', '.', '\n'),
  maxLength: 4,
});
const text = fc.oneof(
  words.map((word) => node(ATOM, quoted(word, "'"), () => word)),
  fc.constant(node(ATOM, quoted(TEXT_FIELD, '"'), (row) => row[TEXT_FIELD])),
);
const oneOf = (object) => fc.constantFrom(...Object.keys(object));

const { truth } = fc.letrec((tie) => ({
  number: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'depth' },
    fc.constantFrom('x', 'y').map((name) => node(ATOM, name, (row) => row[name])),
    fc.option(digits).map((value) => node(ATOM, String(value), () => value)),
    fc
      .tuple(oneOf(ARITHMETIC), tie('number'), tie('number'))
      .map(([sign, a, b]) => infix(ARITHMETIC[sign][0], sign, a, b, strict(ARITHMETIC[sign][1]))),
    fc
      .tuple(tie('truth'), tie('number'), tie('number'))
      .map(([when, a, b]) =>
        node(ATOM, `CASE WHEN ${when} THEN ${a} ELSE ${b} END`, (row) =>
          (when.value(row) ? a : b).value(row),
        ),
      ),
  ),
  truth: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'depth' },
    fc
      .tuple(oneOf(COMPARISONS), tie('number'), tie('number'))
      .map(([sign, a, b]) => infix(COMPARISON, sign, a, b, strict(COMPARISONS[sign]))),
    fc.tuple(text, text).map(([a, b]) => infix(COMPARISON, 'LIKE', a, b, strict(isLike))),
    fc
      .tuple(oneOf(LOGIC), tie('truth'), tie('truth'))
      .map(([word, a, b]) => infix({ AND, OR }[word], word, a, b, LOGIC[word])),
    tie('truth').map((a) =>
      node(NOT, `NOT ${within(NOT, a)}`, (row) => (a.value(row) === null ? null : !a.value(row))),
    ),
    tie('number').map((a) => node(IS, `${a} IS NULL`, (row) => a.value(row) === null)),
    fc
      .array(tie('number'), { minLength: 2, maxLength: 3 })
      .map(([a, ...list]) =>
        node(COMPARISON, `${a} IN (${list.join(', ')})`, (row) =>
          list.map((b) => strict(COMPARISONS['='])(a.value(row), b.value(row))).reduce(LOGIC.OR),
        ),
      ),
  ),
}));
const someRows = fc.array(
  fc.record({ x: fc.option(digits), y: fc.option(digits), [TEXT_FIELD]: fc.option(words) }),
  { minLength: 1 },
);

test('a condition means the same as a filter, in a subquery, and when worked out directly', () =>
  fc.assert(
    fc.asyncProperty(truth, someRows, async (condition, rows) => {
      const dataset = table(rows);
      const expected = rows.map(condition.value);
      const result = await select(`FROM (SELECT geom, ${condition} AS v FROM 'f')`, { f: dataset });

      assert.deepEqual(
        await kept(dataset, condition.sql),
        [...rows.keys()].filter((row) => expected[row]),
      );
      assert.deepEqual(everyRow(result, result.attributes.column('v')), expected);
    }),
    SETTINGS,
  ));

test('a condition with a piece cut out runs, or fails with a message of ours', () =>
  fc.assert(
    fc.asyncProperty(truth, fc.nat(), fc.nat(6), async ({ sql }, at, length) => {
      const cut = sql.slice(0, at % sql.length) + sql.slice((at % sql.length) + length);

      await kept(table([{ x: 1, y: null, [TEXT_FIELD]: 'a' }]), cut).catch((error) => {
        assert.ok(error instanceof KasugaiError, error.stack);
        assert.doesNotMatch(error.message, /The query cannot run/);
      });
    }),
    SETTINGS,
  ));
