/** Reads a function call, with the clauses that aggregates and window functions take. */
import { lacking } from '../problems.ts';
import type { Cursor } from './cursor.ts';
import { call, literal, type Call, type Expression, type Ordering } from './tree.ts';

export type Read = (cursor: Cursor) => Expression;

const FRAME_WORD = /^(ROWS|RANGE|GROUPS|BETWEEN|AND|UNBOUNDED|PRECEDING|FOLLOWING|CURRENT|ROW)$/;
/** Named arguments that are taken, each being its function's last. */
const LAST_ARGUMENT = /^(ALWAYS_XY|PLACES|USE_SPHEROID)$/;
const TRIMS = { BOTH: 'trim', LEADING: 'ltrim', TRAILING: 'rtrim' };

export function readOrderings(cursor: Cursor, read: Read): Ordering[] {
  if (!cursor.take('ORDER', 'BY')) return [];

  return cursor.list(() => ({
    key: read(cursor),
    isDescending: cursor.takeOne('ASC', 'DESC') === 'DESC',
    hasNullsFirst: cursor.take('NULLS') && cursor.takeOne('FIRST', 'LAST') === 'FIRST',
  }));
}

function readWindow(cursor: Cursor, read: Read): NonNullable<Call['over']> {
  const partitionBy = cursor.take('PARTITION', 'BY') ? cursor.list(() => read(cursor)) : [];
  const orderBy = readOrderings(cursor, read);
  const frame: string[] = [];

  while (FRAME_WORD.test(cursor.key()) || cursor.token?.kind === 'number') {
    const { key, value } = cursor.next();
    frame.push(key || String(Number(value)));
  }

  return { partitionBy, orderBy, frame: frame.join(' ') };
}

/** The calls of standard SQL that have words between their arguments. */
function readWorded(cursor: Cursor, name: string, read: Read, readPart: Read): Call | undefined {
  if (name === 'extract') {
    const part = literal(cursor.name());
    cursor.expect('FROM');

    return call('date_part', part, read(cursor));
  }
  if (name === 'position') {
    const needle = readPart(cursor);
    cursor.expect('IN');

    return call('strpos', read(cursor), needle);
  }

  const side = name === 'trim' && cursor.takeOne('BOTH', 'LEADING', 'TRAILING');
  if (!side) return undefined;

  const characters = cursor.key() === 'FROM' ? [] : [read(cursor)];
  cursor.expect('FROM');

  return call(TRIMS[side], read(cursor), ...characters);
}

function readArguments(cursor: Cursor, name: string, read: Read): Call {
  if (cursor.key() === ')' || cursor.take('*')) return call(name);

  // QGIS may name the feature, which can only be the current one.
  if (/^attribute$/i.test(name) && !cursor.take('@FEATURE', ','))
    cursor.take('$CURRENTFEATURE', ',');

  const isDistinct = cursor.takeOne('DISTINCT', 'ALL') === 'DISTINCT';
  const args = cursor.list(() => {
    if (/^(:=|=>)$/.test(cursor.key(1))) {
      if (!LAST_ARGUMENT.test(cursor.key())) throw lacking(`${name}(${cursor.name()} := …)`);
      cursor.at += 2;
    }

    return read(cursor);
  });
  while (/^substring$/i.test(name) && cursor.take(args.length === 1 ? 'FROM' : 'FOR'))
    args.push(read(cursor));

  return { kind: 'call', name, args, isDistinct, orderBy: readOrderings(cursor, read) };
}

export function readCall(cursor: Cursor, read: Read, readPart: Read): Call {
  const name = cursor.name().normalize('NFKC');
  const found = cursor.enclosed(
    () =>
      readWorded(cursor, name.toLowerCase(), read, readPart) ?? readArguments(cursor, name, read),
  );

  if (cursor.take('WITHIN', 'GROUP'))
    throw lacking('WITHIN GROUP', "quantile_cont(x, 0.5) / string_agg(x, ', ' ORDER BY x)");
  if (cursor.key(1) === '(' && cursor.take('FILTER')) {
    found.filter = cursor.enclosed(() => {
      cursor.take('WHERE');

      return read(cursor);
    });
  }
  if (cursor.take('OVER')) {
    if (cursor.key() !== '(') throw lacking('WINDOW', 'OVER (…)');
    found.over = cursor.enclosed(() => readWindow(cursor, read));
  }

  return found;
}
