/** Reads operators, in the order in which they bind. */
import { MAX_NESTING } from '../limits.ts';
import { lacking, tooComplex } from '../problems.ts';
import type { Cursor } from './cursor.ts';
import { readOperand, readType } from './operand.ts';
import { call, literal, operation, type Expression } from './tree.ts';

const LEVELS = {
  duckdb: [
    ['||', '->', '->>'],
    ['+', '-'],
    ['*', '/', '//', '%'],
    ['^', '**'],
  ],
  qgis: [['+', '-'], ['*', '/', '//', '%'], ['^'], ['||']],
};
const COMPARISONS = ['=', '==', '<>', '!=', '<', '<=', '>', '>='];
const SPELLINGS: Record<string, string> = {
  '==': '=',
  '!=': '<>',
  '**': '^',
  '~~': 'LIKE',
  '~~*': 'ILIKE',
};
/** Each step of a chain such as `a + b + c` nests one deeper. */
const MAX_CHAIN = MAX_NESTING * 3;

const not = (operand: Expression) => operation('NOT', operand);

export function readExpression(cursor: Cursor): Expression {
  return cursor.nested(() =>
    readJoined(cursor, 'OR', () => readJoined(cursor, 'AND', readNegation)),
  );
}

function readJoined(
  cursor: Cursor,
  word: string,
  read: (cursor: Cursor) => Expression,
): Expression {
  const operands = [read(cursor)];
  while (cursor.take(word)) operands.push(read(cursor));

  return operands.length > 1 ? { kind: 'operation', operator: word, operands } : operands[0]!;
}

function readNegation(cursor: Cursor): Expression {
  if (cursor.take('NOT')) return not(cursor.nested(() => readNegation(cursor)));

  let left = readMatch(cursor);
  if (cursor.take('<', '->')) throw lacking('a <-> b', 'ST_Distance(a, b)');
  if (cursor.take('&', '&')) throw lacking('a && b', 'ST_Intersects(a, b)');

  const comparison = cursor.takeOne(...COMPARISONS);
  if (comparison) left = operation(SPELLINGS[comparison] ?? comparison, left, readMatch(cursor));

  if (cursor.take('ISNULL')) return operation('IS NULL', left);
  if (cursor.take('NOTNULL') || cursor.take('NOT', 'NULL')) return not(operation('IS NULL', left));
  if (!cursor.take('IS')) return left;

  return cursor.take('NOT') ? not(readIs(cursor, left)) : readIs(cursor, left);
}

function readIs(cursor: Cursor, left: Expression): Expression {
  if (cursor.takeOne('NULL', 'UNKNOWN')) return operation('IS NULL', left);
  if (cursor.take('DISTINCT', 'FROM')) return not(operation('IS', left, readMatch(cursor)));

  return operation('IS', left, readMatch(cursor));
}

function readMatch(cursor: Cursor): Expression {
  const left = readArithmetic(cursor);
  const start = cursor.at;
  const isNegated = cursor.take('NOT');
  const match = readMatchOf(cursor, left);
  if (match) return isNegated ? not(match) : match;

  cursor.at = start;

  return left;
}

function readMatchOf(cursor: Cursor, left: Expression): Expression | undefined {
  if (cursor.take('BETWEEN')) {
    const least = readArithmetic(cursor);
    cursor.expect('AND');

    return operation(
      'AND',
      operation('>=', left, least),
      operation('<=', left, readArithmetic(cursor)),
    );
  }
  if (cursor.take('IN')) return readIn(cursor, left);
  if (cursor.take('SIMILAR', 'TO')) return operation('~', left, readArithmetic(cursor));

  const sign = cursor.takeOne('LIKE', 'ILIKE', 'GLOB', '~', '~~', '~~*', '!~', '!~~', '!~~*');
  if (!sign) return undefined;

  const positive = sign.replace('!', '');
  const operands = [left, readArithmetic(cursor)];
  if (cursor.take('ESCAPE')) operands.push(readArithmetic(cursor));
  const match = operation(SPELLINGS[positive] ?? positive, ...operands);

  return positive === sign ? match : not(match);
}

function readIn(cursor: Cursor, operand: Expression): Expression {
  const closer = cursor.take('[') ? ']' : ')';
  if (closer === ')') cursor.expect('(');

  const test: Expression = cursor.isAtQuery()
    ? { kind: 'inQuery', operand, query: cursor.readQuery(cursor) }
    : {
        kind: 'operation',
        operator: 'IN',
        operands: [operand, ...cursor.list(() => readExpression(cursor))],
      };
  cursor.expect(closer);

  return test;
}

function readArithmetic(cursor: Cursor, level = 0): Expression {
  const operators = LEVELS[cursor.dialect][level];
  if (!operators) return readSigned(cursor);

  let left = readArithmetic(cursor, level + 1);
  for (let length = 0; length < MAX_CHAIN; length++) {
    const sign = cursor.takeOne(...operators);
    if (!sign) return left;

    const isRightFirst = sign === '^' && cursor.dialect === 'qgis';
    const right = cursor.nested(() => readArithmetic(cursor, isRightFirst ? level : level + 1));
    left = sign.startsWith('->')
      ? call(sign === '->' ? 'json_extract' : 'json_extract_string', left, right)
      : operation(SPELLINGS[sign] ?? sign, left, right);
  }

  throw tooComplex();
}

function readSigned(cursor: Cursor): Expression {
  const sign = cursor.takeOne('-', '+');
  if (sign) {
    const operand = cursor.nested(() => readSigned(cursor));
    if (operand.kind !== 'number') return operation(sign, literal(0), operand);

    return sign === '-' ? { ...operand, value: -operand.value } : operand;
  }

  return readCasts(cursor, readOperand(cursor, readExpression, readArithmetic));
}

function readCasts(cursor: Cursor, operand: Expression): Expression {
  if (cursor.key() === '[') throw lacking('x[…]', 'substr(), split_part() / ->>');
  if (!cursor.take('::')) return operand;

  return cursor.nested(() =>
    readCasts(cursor, { kind: 'cast', operand, ...readType(cursor), isTry: false }),
  );
}
