import assert from 'node:assert/strict';
import { test } from 'node:test';
import { feature, open, point, sourceOf } from './support.js';

const openRows = (rows) => open(rows.map((row, index) => feature(point(index, 0), row)));

test('the title comes from the field that names the feature', async () => {
  for (const [fields, expected] of [
    [['都道府県名', '市区町村名', '名称_カナ', '名称'], '名称'],
    [['都道府県名及び市町村名', '施設・場所名'], '施設・場所名'],
    [['団体名', '避難所_名称_カナ', '避難所_名称'], '避難所_名称'],
    [['ファイル名', '路線名'], '路線名'],
    [['name_en', 'id', 'NAME'], 'NAME'],
    [['username', 'stop_name'], 'stop_name'],
    [['code', '市区町村名'], '市区町村名'],
    [['id', 'depth'], ''],
  ]) {
    const { engine } = await openRows([Object.fromEntries(fields.map((field) => [field, field]))]);

    assert.equal(engine.feature('a', 0).title, expected);
  }
});

test('a chosen label wins, and an empty name field is passed over', async () => {
  const { engine } = await openRows([{ name: '', title: 'Hall', no: 7 }]);

  assert.deepEqual(
    [undefined, 'no', 'absent'].map((label) => engine.feature('a', 0, label).title),
    ['Hall', '7', 'Hall'],
  );
});

test('describes types, gaps, ranges and common values', async () => {
  const { engine } = await openRows([
    { use: 'park', seats: 10, people: '250', any: 1, tags: ['a'], none: null },
    { use: 'hall', seats: -2, people: '90', any: 'x', tags: ['a'] },
    { use: 'hall', seats: null, people: ' ' },
  ]);
  const [use, seats, people, any, tags, none] = engine.describe('a');

  assert.deepEqual(use, {
    name: 'use',
    type: 'string',
    empty: 0,
    distinct: 2,
    common: [
      { value: 'hall', count: 2 },
      { value: 'park', count: 1 },
    ],
  });
  assert.deepEqual([seats.type, seats.empty, seats.min, seats.max], ['number', 1, -2, 10]);
  assert.deepEqual([people.type, people.empty, people.min, people.max], ['string', 1, 90, 250]);
  assert.deepEqual(
    [any.type, any.min, tags.type, tags.distinct, none.type],
    ['mixed', undefined, 'object', 1, 'empty'],
  );
});

test('search ignores width, case and kana type, and needs every word', async () => {
  const { engine } = await openRows([
    { name: 'ｺﾐｭﾆﾃｨ ＡＢＣ', town: '本町' },
    { name: 'コミュニティ', town: '栄町', fill: 'orange' },
  ]);
  const found = (query) => engine.search([{ key: 'a' }], query, 9).hits.map(({ index }) => index);

  assert.deepEqual(found('こみゅにてぃabc'), [0]);
  assert.deepEqual(found('栄町　コミュ'), [1]);
  for (const query of ['abc本町', 'orange', 'town', ' ']) assert.deepEqual(found(query), [], query);
});

test('search ranks titles first across layers, and counts every match', async () => {
  const { engine } = await openRows([{ name: 'Hall', near: 'Park' }, { name: 'East Park' }]);
  await engine.load(
    'b',
    sourceOf([
      feature(point(7, 8), { name: 'Park Lane' }),
      feature(point(5, 6), { name: 'Park' }),
      feature(null, { name: 'Park' }),
    ]),
  );
  const search = (limit) => engine.search([{ key: 'a' }, { key: 'b' }], 'park', limit);

  assert.deepEqual(
    search(9).hits.map(({ title, attr }) => `${title}/${attr}`),
    ['Park/name', 'Park Lane/name', 'East Park/name', 'Hall/near'],
  );
  assert.deepEqual(search(1), {
    hits: [
      { key: 'b', index: 1, longitude: 5, latitude: 6, title: 'Park', attr: 'name', value: 'Park' },
    ],
    total: 4,
  });
});
