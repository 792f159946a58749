/** Reads what operators join: literals, columns, CASE, subqueries and calls. */
import { plainDigits } from '../../values.ts';
import { lacking } from '../problems.ts';
import { isInexactInteger, numberIn } from '../scalars.ts';
import { readCall, type Read } from './call.ts';
import type { Cursor } from './cursor.ts';
import { call, literal, operation, type Expression } from './tree.ts';

const CONSTANTS = new Map([
  ['NULL', null],
  ['TRUE', true],
  ['FALSE', false],
]);
const BARE_CALL = /^(CURRENT_DATE|CURRENT_TIMESTAMP|[$@].*)$/;

export function readType(cursor: Cursor): { type: string; sizes: number[] } {
  const type = cursor.name().toUpperCase();
  cursor.takeOne('PRECISION', 'VARYING');

  const readSize = () => Number(cursor.next().value);

  return { type, sizes: cursor.key() === '(' ? cursor.enclosed(() => cursor.list(readSize)) : [] };
}

function readCase(cursor: Cursor, read: Read): Expression {
  const subject = cursor.key() === 'WHEN' ? undefined : read(cursor);
  const branches: [Expression, Expression][] = [];

  cursor.expect('WHEN');
  do {
    const when = read(cursor);
    cursor.expect('THEN');
    branches.push([subject ? operation('=', subject, when) : when, read(cursor)]);
  } while (cursor.take('WHEN'));

  const otherwise = cursor.take('ELSE') ? read(cursor) : literal(null);
  cursor.expect('END');

  return { kind: 'case', branches, otherwise };
}

function readCast(cursor: Cursor, read: Read): Expression {
  const isTry = cursor.next().key === 'TRY_CAST';

  return cursor.enclosed(() => {
    const operand = read(cursor);
    cursor.expect('AS');

    return { kind: 'cast', operand, ...readType(cursor), isTry };
  });
}

function readInterval(cursor: Cursor, read: Read): Expression {
  if (cursor.key() === '(') {
    return { kind: 'interval', amount: cursor.enclosed(() => read(cursor)), unit: cursor.name() };
  }

  const { value } = cursor.next();
  const [, amount, unit] = /^\s*(-?\d+)\s*([a-z]*)\s*$/i.exec(value) ?? [];
  if (!amount) throw lacking(`INTERVAL '${value}'`, 'INTERVAL 3 DAY');

  return { kind: 'interval', amount: literal(Number(amount)), unit: unit || cursor.name() };
}

function readNumber(cursor: Cursor): Expression {
  const digits = plainDigits(cursor.next().value).replaceAll('_', '');
  const value = numberIn(digits)!;
  if (isInexactInteger(digits)) throw lacking(digits, `'${digits}'`);

  return {
    kind: 'number',
    value,
    scale: /e/i.test(digits) ? undefined : (digits.split('.')[1]?.length ?? 0),
  };
}

/** `readPart` stops before a comparison, for `position(a IN b)`. */
export function readOperand(cursor: Cursor, read: Read, readPart: Read): Expression {
  const key = cursor.key();
  const following = cursor.tokens[cursor.at + 1];
  const opens = following?.key === '(';

  if (cursor.token?.kind === 'number') return readNumber(cursor);
  if (cursor.token?.kind === 'string') return literal(cursor.next().value);
  if (CONSTANTS.has(key)) return literal(CONSTANTS.get(cursor.next().key)!);
  if (cursor.take(':', 'BBOX')) return call(':bbox');
  if (cursor.take('CASE')) return readCase(cursor, read);
  if (key === '(') {
    return cursor.enclosed(() => {
      const inside: Expression = cursor.isAtQuery()
        ? { kind: 'subquery', query: cursor.readQuery(cursor) }
        : read(cursor);
      if (cursor.key() === ',') throw lacking('(a, b)');

      return inside;
    });
  }

  if (opens && cursor.take('EXISTS'))
    return { kind: 'exists', query: cursor.enclosed(() => cursor.readQuery(cursor)) };
  if (opens && /^(TRY_)?CAST$/.test(key)) return readCast(cursor, read);
  if (opens && /^(ANY|ALL|SOME)$/.test(key)) throw lacking(`${key} (…)`, 'IN (…) / EXISTS (…)');
  if (/^(DATE|TIME|TIMESTAMP)$/.test(key) && following?.kind === 'string') {
    return {
      kind: 'cast',
      ...readType(cursor),
      operand: literal(cursor.next().value),
      isTry: false,
    };
  }
  if (key === 'INTERVAL' && (opens || /^(string|number)$/.test(following?.kind ?? ''))) {
    cursor.next();

    return readInterval(cursor, read);
  }

  if (opens && cursor.token?.kind === 'word') return readCall(cursor, read, readPart);
  if (BARE_CALL.test(key)) return call(cursor.next().value);
  if (!cursor.isAtName()) throw cursor.unexpected();

  const path = [cursor.name()];
  while (cursor.take('.')) path.push(cursor.name());
  if (cursor.key() === '(') throw lacking(`${path.join('.')}(…)`, `${path.at(-1)}(${path[0]}, …)`);

  return { kind: 'column', path };
}
