import assert from 'node:assert/strict';
import { test } from 'node:test';
import { geocode } from '../../src/services/gsi-geocoder.ts';
import { Vicinity } from '../../src/services/places-ranking.ts';
import { failWith } from '../support/map-page.js';
import { startSite } from '../support/site.js';

const YAIZU = { latitude: 34.87, longitude: 138.32 };
const address = (title, ...coordinates) => ({
  geometry: { coordinates },
  properties: { title, addressCode: '' },
});
const named = (title, addressCode, ...coordinates) => ({
  geometry: { coordinates },
  properties: { title, addressCode, dataSource: '1' },
});

async function search(t, query, reply) {
  const site = await startSite({ '/search': reply });
  t.after(() => site.close());

  const places = await geocode(
    { url: `${site.origin}/search`, credentials: 'omit' },
    query,
    new Vicinity(YAIZU, [[138.25, 34.8, 138.35, 34.9]]),
    t.signal,
  );
  assert.equal(site.requests[0].query.get('q'), query.normalize('NFKC'));

  return places.map((place) =>
    [place.title, place.address, place.approximate ? '~' : ''].join(' ').trim(),
  );
}

test('the exact name leads, junk is dropped, and one station counts once', async (t) => {
  const reply = [
    address('北海道札幌市東区', 141.36, 43.08),
    named('東京駅前郵便局', '13101', 139.765, 35.68),
    named('東京駅', '13101', 139.767, 35.681),
    named('東京駅', '13101', 139.768, 35.679),
  ];

  assert.deepEqual(await search(t, '東京駅', reply), ['東京駅 東京都', '東京駅前郵便局 東京都']);
});

test('a municipality beats a hamlet of the same name, and the nearer one comes first', async (t) => {
  const reply = [
    named('港区', '43202', 130.6, 32.5),
    address('大阪府大阪市港区', 135.46, 34.66),
    address('東京都港区', 139.75, 35.66),
  ];
  const titles = (await search(t, '港区', reply)).map((line) => line.split(' ')[0]);

  assert.deepEqual(titles, ['東京都港区', '大阪府大阪市港区', '港区']);
});

test('an address matches in any spelling, and a partial match says so', async (t) => {
  const reply = [
    address('静岡県焼津市', 138.3, 34.8),
    address('静岡県焼津市本町二丁目１番', 138.31, 34.81),
    address('静岡県焼津市本町二丁目１６番', 138.32, 34.86),
  ];

  assert.deepEqual(await search(t, '焼津市本町２－１６－３２', reply), [
    '静岡県焼津市本町二丁目16番 静岡県焼津市本町二丁目16番 ~',
    '静岡県焼津市 静岡県焼津市 ~',
  ]);
  assert.doesNotMatch((await search(t, '本町2丁目16番地', reply))[0], /~/);
});

test("a common name means the town's own, and a name that one place bears means that one", async (t) => {
  const parks = [
    named('中央公園', '13104', 139.69, 35.69),
    named('中央公園', '34101', 132.45, 34.4),
    named('中央公園前郵便局', '22212', 138.32, 34.87),
    named('焼津中央公園', '22212', 138.3, 34.86),
  ];
  const towers = [
    named('喫茶東京タワー', '22212', 138.3, 34.86),
    named('東京タワー', '13103', 139.75, 35.66),
  ];

  assert.deepEqual(await search(t, '中央公園', parks), [
    '焼津中央公園 静岡県',
    '中央公園 東京都',
    '中央公園 広島県',
    '中央公園前郵便局 静岡県',
  ]);
  assert.equal((await search(t, '東京タワー', towers))[0], '東京タワー 東京都');
});

test("a town's chome, and its own place of a common kind, come before the bare name elsewhere", async (t) => {
  const towns = [
    address('静岡県沼津市本町', 138.85, 35.09),
    address('静岡県焼津市本町二丁目', 138.32, 34.87),
    address('埼玉県川口市本町一丁目', 139.72, 35.8),
  ];
  const libraries = [
    named('図書館', '40130', 130.4, 33.5),
    ...Array.from({ length: 30 }, (_, n) => named(`第${n}図書館`, '13101', 139.7, 35.7)),
    named('焼津図書館', '22212', 138.31, 34.86),
  ];

  assert.match((await search(t, '本町', towns)).join(), /焼津.*沼津.*川口/);
  assert.match((await search(t, '図書館', libraries)).join(), /^焼津図書館 静岡県,図書館/);
});

test("an address without its town means this town's block, before another town's very house", async (t) => {
  const reply = [
    address('埼玉県川口市本町二丁目１６番３２号', 139.72, 35.8),
    address('静岡県焼津市本町二丁目１６番', 138.32, 34.86),
  ];

  assert.match((await search(t, '本町2-16-32', reply))[0], /^静岡県.*~$/);
  assert.match((await search(t, '川口市本町2-16-32', reply))[0], /^埼玉県/);
});

test('a code without its leading zero still names the prefecture', async (t) => {
  assert.deepEqual(await search(t, '札幌駅', [named('札幌駅', '1102', 141.35, 43.07)]), [
    '札幌駅 北海道',
  ]);
});

test('a foreign name finds nothing, and a long reply is cut to five', async (t) => {
  const many = Array.from({ length: 5000 }, (_, index) =>
    named(`第${index}駅`, '22212', 138 + index / 1e4, 35),
  );

  assert.deepEqual(await search(t, 'Paris', many), []);
  assert.equal((await search(t, '駅', many)).length, 5);
});

test('an error page or an outage is an error, not an empty list', async (t) => {
  await assert.rejects(search(t, 'x', '<html>'), /other than a list of places/);
  await assert.rejects(search(t, 'x', failWith(503)), /HTTP 503/);
});
