import assert from 'node:assert/strict';
import { test } from 'node:test';
import { problem } from '../support.js';
import { csv, kept, query, rows, table } from './support.js';

const columns = (lists) =>
  table(
    Object.values(lists)[0].map((_, row) =>
      Object.fromEntries(Object.entries(lists).map(([name, cells]) => [name, cells[row]])),
    ),
  );
const t = columns({
  name: ['a', 'b', 'c', 'd', 'e', 'f'],
  people: ['999', '9568', '80', '1000', '5', null],
  homes: ['400', '980', '9', '500', '6', null],
  typed: ['1,200', '９０', '-', '300人', '500', ''],
  mixed: [1200, 90, '-', '300人', 500, null],
  code: ['01', '1', '10', '2', '002', '3'],
  phone: ['087-1', '087-2', '090-3', '110', '119', '087-4'],
  id: ['12345678901234567890123', '12345678901234567890124', '9', '8', '7', '6'],
  lot: ['101', '102', '103', 'A1', 'B2', '104'],
  opens: ['9:00', '10:00', '０８：３０', '7時30分', '終日', null],
  closes: ['21:00', '17:00', '16:30', '25:00', null, null],
});
const first = async (text) => (await query(text, { t })).rows[0];
const names = async (clauses) =>
  (await query(`SELECT name FROM t ${clauses}`, { t })).rows.join('');

test('over layers, numbers that are stored as text rank and compare as numbers', async () => {
  for (const key of ['people', "coalesce(people, '0')", 'coalesce(people, 0)'])
    assert.equal(await names(`ORDER BY ${key} DESC`), 'bdacef', key);

  assert.deepEqual(
    await first("SELECT max(people) || '人', min(people), arg_max(name, people) FROM t"),
    ['9568人', 5, 'b'],
  );
  assert.equal(await names('QUALIFY rank() OVER (ORDER BY people DESC) = 1'), 'b');
  assert.equal(await names('WHERE people < homes'), 'e');
  assert.equal(await names("WHERE people > '5000'"), 'b');
  assert.equal(await names("WHERE people BETWEEN '80' AND '1000'"), 'acd');
  assert.deepEqual(await first('WITH w AS (SELECT people p FROM t) SELECT max(p) FROM w'), [9568]);
  assert.deepEqual(await first('SELECT max(people::VARCHAR) FROM t'), ['999']);
});

test('so do those that people typed, with a warning of the cells that are none', async () => {
  for (const column of ['typed', 'mixed']) {
    const { rows, warnings } = await query(`SELECT max(${column}), sum(${column}) FROM t`, { t });

    assert.deepEqual(rows, [[1200, 1790]]);
    assert.match(warnings[0].en, new RegExp(`"${column}".*"-", "300人"\\.$`));
    assert.equal(await names(`ORDER BY ${column} DESC, name`), 'aebcdf');
    assert.equal(await names(`WHERE ${column} IN ('1200', '90', '-')`), 'abc');
  }
  assert.equal(await names('WHERE typed = mixed'), 'abcde');
  assert.deepEqual((await query("FROM t WHERE typed = '-' ORDER BY people", { t })).warnings, []);
});

test('codes, telephone numbers and long ids keep their text', async () => {
  assert.equal(await names('ORDER BY code'), 'eabcdf');
  assert.equal(await names("WHERE code = '1'"), 'b');
  assert.equal(await names("WHERE id = '12345678901234567890124'"), 'b');
  assert.deepEqual(await first('SELECT min(phone), max(code) FROM t'), ['087-1', '3']);

  for (const key of ['code', 'phone', 'id', 'lot'])
    assert.deepEqual(await first(`SELECT count(*) FROM t a JOIN t b USING (${key})`), [6], key);
});

test('over layers, times of day compare as times', async () => {
  assert.equal(await names("WHERE opens <= '09:00' AND closes >= '17:00'"), 'ad');
  assert.equal(await names("WHERE opens = '09:00'"), 'a');
  assert.equal(await names("WHERE opens = '終日'"), 'e');
  assert.equal(await names('WHERE opens < closes ORDER BY opens'), 'dcab');
  assert.equal(await names('WHERE hour(opens) = 8'), 'c');
  assert.equal(await names("WHERE current_time BETWEEN '0:00' AND '24:00' LIMIT 1"), 'a');

  const moment = "TIMESTAMP '2026-04-01 09:30'";
  for (const now of ["'9:30'", moment, `(${moment})::TIME`, `strftime(${moment}, '%H:%M')`])
    assert.equal(await names(`WHERE ${now} BETWEEN opens AND closes`), 'acd', now);

  assert.match((await query("FROM t WHERE opens < '9:00'", { t })).warnings[0].en, /"終日"/);
  await assert.rejects(names("WHERE opens < '9am'"), problem('invalidArguments', /9am.*TIME/));
});

test('in where= and sql: lines text stays text, until it is cast', async () => {
  assert.deepEqual(await kept(t, "people > '5000'"), [0, 1, 2]);
  assert.deepEqual(await kept(t, "opens <= '09:00'"), []);
  assert.deepEqual(await kept(t, "TRY_CAST(opens AS TIME) <= TIME '9:00'"), [0, 2, 3]);
  assert.deepEqual(
    await rows("SELECT at_::TIME FROM 'a.csv'", { 'a.csv': await csv('at_,b\n9:05,x') }),
    [['09:05:00']],
  );
});

test('what is not supported is answered with what is', async () => {
  for (const [text, advice] of [
    ['FROM t CROSS JOIN LATERAL (SELECT 1) x', /LATERAL.*SELECT \(SELECT/],
    ['SELECT list(name) FROM t', /string_agg/],
    ['SELECT array_agg(name) FROM t', /string_agg/],
    ['SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY people) FROM t', /quantile_cont/],
    ["FROM t WHERE ST_DWithin(geometry, 'POINT(138 35)', 500)", /ST_GeomFromText/],
  ])
    await assert.rejects(first(text), advice);
});
