import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSql } from '../../../src/data/sql/client.ts';
import { createQueryApi } from '../../../src/data/sql/engine/api.ts';
import { Database } from '../../../src/data/sql/engine/database.ts';
import { loadSqlite } from '../../../src/data/sql/sqlite.ts';
import { testSql, workerInProcess } from '../sql-support.js';
import { problem } from '../support.js';
import { select, signal, table } from './support.js';

const SHORT_LIMIT_MS = 300;
const COUNTING = 'WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r)';
const dataset = table([
  { a: 1, b: 'x' },
  { a: 2, b: 'y' },
]);

/** An engine that notes its workers and what they are sent. `change` may replace their methods. */
function watched(change = () => ({}), timeLimitMs = undefined) {
  const workers = [];
  const supplied = [];
  const start = () => {
    const api = createQueryApi();
    const supply = (piece) => {
      supplied.push(piece.key);
      api.supply(piece);
    };

    workers.push(workerInProcess({ ...api, supply, ...change(api) }));

    return workers.at(-1);
  };

  return { engine: createSql(start, timeLimitMs), workers, supplied };
}

/** A worker that never answers the filter `a = 0`, as if it were inside one long call. */
const hanging = (onHang) => (api) => ({
  run: (job, limit) => (job.text === 'a = 0' ? new Promise(onHang) : api.run(job, limit)),
});

test('nothing but one query is read', async () => {
  for (const text of [
    'DROP TABLE numbers',
    "ATTACH 'x' AS y",
    'PRAGMA table_list',
    'WITH a AS (SELECT 1) DELETE FROM numbers',
  ]) {
    await assert.rejects(select(text), problem('denied', /read-only/), text);
  }
  await assert.rejects(select('SELECT 1; SELECT 2'), problem('invalidArguments', /one statement/));
  await assert.rejects(
    select('FROM sqlite_master'),
    problem('invalidArguments', /no table "sqlite_master"/),
  );
  await assert.rejects(select('FROM numbers'), problem('invalidArguments', /no table "numbers"/));
  await assert.rejects(select('SELECT js(0)'), problem('unsupported', /js\(\)/));
});

test('the connection itself refuses all but selecting', async () => {
  const database = new Database(await loadSqlite());
  const run = (sql, onRow = () => undefined) =>
    database.select({ sql, sites: [], rowCount: 3, timeLimitMs: 10_000 }, onRow);

  for (const sql of [
    'DELETE FROM numbers',
    'CREATE TABLE t (a)',
    "ATTACH ':memory:' AS m",
    'PRAGMA hard_heap_limit',
    'SELECT sql FROM sqlite_master',
  ]) {
    assert.throws(() => run(sql), problem('denied', /read-only/), sql);
  }

  const counts = [];
  run('SELECT count(*) FROM numbers', (valueAt) => counts.push(valueAt(0)));
  assert.deepEqual(counts, [3]);
});

test('an endless query is stopped, and the one that waited behind it runs', async () => {
  const engine = testSql(SHORT_LIMIT_MS);
  const files = { a: table(Array.from({ length: 1_000 }, (_, a) => ({ a }))) };

  for (const text of [
    `${COUNTING} SELECT count(*) FROM r`,
    "SELECT sum(a.a + b.a + c.a + d.a) FROM 'a' a, 'a' b, 'a' c, 'a' d",
  ]) {
    const endless = select(text, files, { engine });
    const waiting = engine.filter(dataset, 'a = 2', signal);

    await assert.rejects(endless, problem('tooLarge', /time limit of 0.3 seconds/));
    assert.deepEqual([...(await waiting)], [0, 1]);
  }
});

test('a query that wants too much memory is stopped', async () => {
  const engine = testSql(120_000);
  const doubling = Array.from({ length: 40 }, (_, n) => `a${n} + a${n} AS a${n + 1}`);
  const large = Array.from({ length: 200 }, (_, n) => `upper(repeat('x', ${20_000_000 + n}))`);
  const bombs = [
    `SELECT greatest(${large})`,
    "SELECT repeat('x', 2000000000)",
    "WITH RECURSIVE r(s) AS (SELECT 'x' UNION ALL SELECT s || s FROM r) SELECT max(s) FROM r",
    `${COUNTING} SELECT n, repeat('x', 1000000) FROM r`,
    `${COUNTING} SELECT n FROM r ORDER BY repeat('x', 1000000) || n`,
  ];

  for (const text of bombs)
    await assert.rejects(
      select(text, {}, { engine }),
      problem('tooLarge', /too much memory/),
      text,
    );
  await assert.rejects(
    select(`SELECT 1 AS a0, ${doubling}`, {}, { engine }),
    problem('tooLarge', /too long/),
  );
  assert.deepEqual([...(await engine.filter(dataset, 'a = 1', signal))], [1, 0]);
});

test('a worker that does not answer is ended at the time limit', async () => {
  const { engine, workers } = watched(
    hanging(() => undefined),
    SHORT_LIMIT_MS,
  );

  await assert.rejects(engine.filter(dataset, 'a = 0', signal), problem('tooLarge', /time limit/));
  assert.deepEqual([...(await engine.filter(dataset, 'a = 1', signal))], [1, 0]);
  assert.deepEqual(
    workers.map(({ ended }) => ended.aborted),
    [true, false],
  );
});

test('an abort ends the worker only if its job is the one that runs', async () => {
  const [running, queued] = [new AbortController(), new AbortController()];
  let onHang;
  const hung = new Promise((resolve) => (onHang = resolve));
  const { engine, workers } = watched(hanging(onHang));
  const first = engine.filter(dataset, 'a = 0', running.signal);
  const second = engine.filter(dataset, 'a = 1', queued.signal);
  const third = engine.filter(dataset, 'a = 2', signal);

  await hung;
  queued.abort();
  await assert.rejects(second, { name: 'AbortError' });
  assert.equal(workers[0].ended.aborted, false);

  running.abort();
  await assert.rejects(first, { name: 'AbortError' });
  assert.deepEqual([...(await third)], [0, 1]);
  assert.equal(workers.length, 2);
});

test('only the columns that are named are sent, each once, and shapes only to be looked at', async () => {
  const { engine, supplied } = watched();

  await engine.filter(dataset, 'a > 1', signal);
  await assert.rejects(engine.filter(dataset, 'a > c', signal));
  await engine.evaluate({ ...dataset }, ['a + 1'], signal);
  assert.deepEqual(supplied, [0]);

  await select("SELECT * FROM 'f' WHERE a = 1", { f: dataset }, { engine });
  assert.deepEqual(supplied, [0, 'placed']);

  await engine.filter(dataset, 'ST_X(geom) > 0', signal);
  assert.deepEqual(supplied, [0, 'placed', 'shapes']);
});
