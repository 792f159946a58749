/** Reads a query. Nothing that writes has a form here. */
import { KasugaiError } from '../../../errors.ts';
import { filesAt } from '../../../sql-text.ts';
import { MAX_NESTING } from '../limits.ts';
import { invalid, lacking, tooComplex } from '../problems.ts';
import { readOrderings } from './call.ts';
import { Cursor } from './cursor.ts';
import { readExpression } from './expression.ts';
import { checkReaderCall } from './reader-options.ts';
import type {
  Body,
  Dialect,
  Expression,
  Item,
  Join,
  Naming,
  Query,
  Select,
  Source,
  Star,
} from './tree.ts';

const STATEMENT =
  /^(INSERT|UPDATE|DELETE|CREATE|DROP|ALTER|ATTACH|DETACH|PRAGMA|COPY|INSTALL|LOAD|SET|CALL|EXPORT|VACUUM|REPLACE|DESCRIBE|SHOW|SUMMARIZE|EXPLAIN)$/;

const clause = (cursor: Cursor, word: string) =>
  cursor.take(word) ? readExpression(cursor) : undefined;
const expressions = (cursor: Cursor) => cursor.list(() => readExpression(cursor));
const names = (cursor: Cursor) => cursor.enclosed(() => cursor.list(() => cursor.name()));
const readAlias = (cursor: Cursor) =>
  cursor.take('AS') || cursor.isAtAlias() ? cursor.name() : undefined;

function readItem(cursor: Cursor): Item {
  const first = cursor.at;
  const expression = readExpression(cursor);
  const written = expression.kind === 'column' ? expression.path.at(-1)! : cursor.since(first);
  const alias = readAlias(cursor);

  return { kind: 'item', expression, name: alias ?? written, isAliased: alias !== undefined };
}

function readStar(cursor: Cursor): Star | undefined {
  const table = cursor.key(1) === '.' && cursor.key(2) === '*' ? cursor.name() : undefined;
  if (!cursor.take('.', '*') && !cursor.take('*')) return undefined;

  let excluded: string[] = [];
  if (cursor.take('EXCLUDE')) excluded = cursor.key() === '(' ? names(cursor) : [cursor.name()];
  const replaced = cursor.take('REPLACE')
    ? cursor.enclosed(() => cursor.list(() => readItem(cursor)))
    : [];
  if (cursor.key() === 'RENAME') throw lacking('* RENAME', '* EXCLUDE (a), a AS b');

  return { kind: 'star', table, excluded, replaced };
}

function readNaming(cursor: Cursor): Naming {
  const alias = readAlias(cursor);

  return { alias, columnNames: alias && cursor.key() === '(' ? names(cursor) : [] };
}

function readSource(cursor: Cursor): Source {
  if (cursor.key() === '(') {
    return {
      kind: 'query',
      query: cursor.enclosed(() => readQuery(cursor)),
      ...readNaming(cursor),
    };
  }

  const files = filesAt(cursor.tokens, cursor.at);
  const isCall = cursor.token?.kind === 'word' && cursor.key(1) === '(';
  if (files.length > 0) {
    if (isCall) checkReaderCall(cursor);
    else cursor.next();

    return { kind: 'files', files, ...readNaming(cursor) };
  }

  if (isCall && cursor.key() === 'LATERAL')
    throw lacking('LATERAL', 'SELECT (SELECT b.x FROM b WHERE … ORDER BY … LIMIT 1) FROM a');
  if (isCall)
    throw lacking(`FROM ${cursor.name()}(…)`, `FROM "layer" (queryLayers) / FROM 'file' (sql:)`);
  if (!cursor.isAtName()) throw cursor.unexpected();

  return { kind: 'named', name: cursor.name(), ...readNaming(cursor) };
}

function readJoin(cursor: Cursor): Join | undefined {
  if (cursor.take(',') || cursor.take('CROSS', 'JOIN'))
    return { side: 'INNER', source: readSource(cursor) };

  const written = cursor.takeOne('INNER', 'LEFT', 'RIGHT', 'FULL');
  if (!written && cursor.key() !== 'JOIN') return undefined;

  cursor.take('OUTER');
  cursor.expect('JOIN');
  const join: Join = { side: written ?? 'INNER', source: readSource(cursor) };
  if (cursor.take('USING')) return { ...join, using: names(cursor) };
  cursor.expect('ON');

  return { ...join, on: readExpression(cursor) };
}

function readFrom(cursor: Cursor): Join[] {
  if (!cursor.take('FROM')) return [];

  const joins: Join[] = [{ side: 'INNER', source: readSource(cursor) }];
  for (let join = readJoin(cursor); join; join = readJoin(cursor)) joins.push(join);
  if (cursor.take('USING', 'SAMPLE')) throw lacking('USING SAMPLE', 'ORDER BY random() LIMIT n');

  return joins;
}

function readGrouping(cursor: Cursor): Select['groupBy'] {
  if (!cursor.take('GROUP', 'BY')) return undefined;
  if (cursor.take('GROUPING', 'SETS')) throw lacking('GROUPING SETS', 'UNION ALL');

  return cursor.take('ALL') ? 'all' : expressions(cursor);
}

function readSelect(cursor: Cursor): Select {
  // DuckDB lets FROM come first, and then SELECT be left out.
  const leading = readFrom(cursor);
  const hasItems = cursor.take('SELECT');
  if (!hasItems && leading.length === 0) throw cursor.unexpected('SELECT');
  if (cursor.take('DISTINCT', 'ON'))
    throw lacking('DISTINCT ON', 'QUALIFY row_number() OVER (PARTITION BY …) = 1');

  return {
    kind: 'select',
    isDistinct: cursor.takeOne('DISTINCT', 'ALL') === 'DISTINCT',
    items: hasItems
      ? cursor.list(() => readStar(cursor) ?? readItem(cursor))
      : [{ kind: 'star', table: undefined, excluded: [], replaced: [] }],
    from: leading.length > 0 ? leading : readFrom(cursor),
    where: clause(cursor, 'WHERE'),
    groupBy: readGrouping(cursor),
    having: clause(cursor, 'HAVING'),
    qualify: clause(cursor, 'QUALIFY'),
  };
}

function readPart(cursor: Cursor): Body {
  if (cursor.key() === '(')
    return { kind: 'nested', query: cursor.enclosed(() => readQuery(cursor)) };
  if (cursor.take('VALUES'))
    return { kind: 'values', rows: cursor.list(() => cursor.enclosed(() => expressions(cursor))) };
  if (!STATEMENT.test(cursor.key())) return readSelect(cursor);

  throw new KasugaiError('denied', {
    en: `${cursor.key()} cannot run: the SQL is read-only. Write one SELECT.`,
    ja: `${cursor.key()} は実行できません。SQL は読み取り専用です。SELECT 文を 1 つだけ書いてください。`,
  });
}

function readCompound(cursor: Cursor, words: string[], read: (cursor: Cursor) => Body): Body {
  let left = read(cursor);

  for (let length = 0; length < MAX_NESTING; length++) {
    const word = cursor.takeOne(...words);
    if (!word) return left;

    const operator = cursor.takeOne('ALL', 'DISTINCT') === 'ALL' ? `${word} ALL` : word;
    if (word !== 'UNION' && operator !== word) throw lacking(operator, word);
    if (cursor.take('BY', 'NAME')) throw lacking(`${operator} BY NAME`);
    left = { kind: 'compound', operator, left, right: read(cursor) };
  }

  throw tooComplex();
}

function readCommonTable(cursor: Cursor): Query['tables'][number] {
  const name = cursor.name();
  const columnNames = cursor.key() === '(' ? names(cursor) : [];

  cursor.expect('AS');
  if (!cursor.take('MATERIALIZED')) cursor.take('NOT', 'MATERIALIZED');

  return { name, columnNames, query: cursor.enclosed(() => readQuery(cursor)) };
}

function readQuery(cursor: Cursor): Query {
  return cursor.nested(() => {
    const hasTables = cursor.take('WITH');

    return {
      isRecursive: hasTables && cursor.take('RECURSIVE'),
      tables: hasTables ? cursor.list(() => readCommonTable(cursor)) : [],
      body: readCompound(cursor, ['UNION', 'EXCEPT'], () =>
        readCompound(cursor, ['INTERSECT'], readPart),
      ),
      orderBy: cursor.take('ORDER', 'BY', 'ALL') ? 'all' : readOrderings(cursor, readExpression),
      limit: clause(cursor, 'LIMIT'),
      offset: clause(cursor, 'OFFSET'),
    };
  });
}

export function parseQuery(text: string, fields: readonly string[]): Query {
  const cursor = new Cursor(text, 'duckdb', fields, readQuery);
  const query = readQuery(cursor);
  cursor.finish();

  return query;
}

export function parseExpression(
  text: string,
  dialect: Dialect,
  fields: readonly string[],
): Expression {
  const cursor = new Cursor(text, dialect, fields, readQuery);
  if (cursor.key() === 'WHERE' || cursor.key() === 'SELECT') {
    throw invalid(
      `Write only the condition, without ${cursor.key()}: for example, population > 1000.`,
      `${cursor.key()} は付けず、条件だけを書いてください（例：人口 > 1000）。`,
    );
  }

  const expression = readExpression(cursor);
  cursor.finish();

  return expression;
}
