import assert from 'node:assert/strict';
import { test } from 'node:test';
import Encoding from 'encoding-japanese';
import { parseDegrees } from '../../src/data/readers/degrees.ts';
import { open, problem } from './support.js';

const openCsv = (content, options) => open(content, { format: 'csv', ...options });
const rowsOf = async (content) =>
  (await (await openCsv(content)).features()).map((one) => one.properties);
const HALL = [139.75, 35.5, 139.75, 35.5];

test('reads Shift_JIS, UTF-8 and UTF-16, with or without a BOM', async () => {
  const text = '名称,緯度,経度\r\n髙橋①ホール,35.5,139.75\r\n';
  const shiftJis = Encoding.convert(Encoding.stringToCode(text), { to: 'SJIS', from: 'UNICODE' });
  const utf16 = Buffer.from(`\uFEFF${text}`, 'utf16le');

  for (const content of [
    text,
    `\uFEFF${text}`,
    Uint8Array.from(shiftJis),
    utf16,
    Buffer.from(utf16).swap16(),
  ]) {
    assert.deepEqual(await rowsOf(content), [{ 名称: '髙橋①ホール', 緯度: 35.5, 経度: 139.75 }]);
  }
});

test('finds the position under the headers that people use', async () => {
  for (const header of [
    'lat,lon',
    'LAT,LNG',
    ' Latitude , Longitude ',
    'lat,long',
    'ｌａｔ,ｌｏｎ',
    'Y,X',
    'POINT_Y,POINT_X',
    'Y座標,X座標',
    'stop_lat,stop_lon',
    'decimalLatitude,decimalLongitude',
    '緯　度,経　度',
    '北緯,東経',
    '所在地_緯度,所在地_経度',
    '緯度（世界測地系）,経度（世界測地系）',
  ]) {
    const { info, warnings } = await openCsv(`plate,long_name,${header}\n1,2,35.5,139.75\n`);

    assert.deepEqual([info.bbox, warnings], [HALL, []], header);
  }

  assert.deepEqual((await openCsv('名称,緯度・経度\nA,"35.5, 139.75"\n')).info.bbox, HALL);
});

test('prefers the world datum, and says so when it has to guess between columns', async () => {
  const datums = await openCsv(
    '緯度(日本測地系),経度(日本測地系),緯度(世界測地系),経度(世界測地系)\n35,139,35.5,139.75\n',
  );
  const trips = 'from_lat,from_lon,to_lat,to_lon\n1,2,35.5,139.75\n';

  assert.deepEqual([datums.info.bbox, datums.warnings], [HALL, []]);
  assert.match(
    (await openCsv('緯度(日本測地系),経度(日本測地系)\n35,139\n')).warnings[0],
    /Tokyo Datum.*converted/,
  );
  assert.match((await openCsv(trips)).warnings[0], /"from_lat" and "from_lon" were used/);
  assert.deepEqual((await openCsv(trips, { lat: 'TO_LAT', lon: 'to_lon' })).info.bbox, HALL);
  await assert.rejects(
    openCsv(trips, { lat: 'to_latt' }),
    problem('notFound', /Did you mean "to_lat"/),
  );
});

test('reads other separators and line ends, below titles and among blank rows', async () => {
  for (const separator of [',', '\t', ';', '|']) {
    const text = 'Shelters, 2024\r\n\r\nname,lat,lon\rA,35.5,139.75\n,,\n\nB,35.5,139.75';
    const { features, warnings } = await openCsv(text.replace(/,(?! )/g, separator));

    assert.deepEqual(
      (await features()).map(({ properties }) => properties.name),
      ['A', 'B'],
    );
    assert.deepEqual(warnings, ['Line 1: skipped, being above the header.']);
  }
});

test('reads degrees as people write them', () => {
  for (const text of [
    '35.5',
    '３５．５',
    '35,5',
    '+35.5',
    '3.55E+01',
    '35.5°',
    '35.5N',
    "35°30'",
    '35°30′00″',
    '北緯35度30分0秒',
    "'35.5",
  ]) {
    assert.equal(parseDegrees(text), 35.5, text);
  }
  for (const text of ['−35.5', 'S35.5', '35 30 W', '南緯35.5度'])
    assert.equal(parseDegrees(text), -35.5, text);
  for (const text of ['', '-', 'n/a', '35.5.1', '0x10', 'Infinity', "35°61'"])
    assert.equal(parseDegrees(text), NaN, text);
});

test('quantities become numbers; codes and long integers stay as written', async () => {
  const rows = await rowsOf(
    'code,big,size,wide,mark,note,lat,lon\n007,9007199254740993,1.50,１２,①,,1,2\n120,1,,3,②,,1,2\n',
  );

  assert.deepEqual(rows, [
    {
      code: '007',
      big: '9007199254740993',
      size: 1.5,
      wide: 12,
      mark: '①',
      note: '',
      lat: 1,
      lon: 2,
    },
    { code: '120', big: '1', size: null, wide: 3, mark: '②', note: '', lat: 1, lon: 2 },
  ]);
});

test('decimal commas in the positions apply to the other columns', async () => {
  assert.deepEqual(await rowsOf('depth;area;lat;lon\n1,250;1.234,5;35,5;139,75\n'), [
    { depth: 1.25, area: 1234.5, lat: 35.5, lon: 139.75 },
  ]);
});

test('reports each row that it repairs or cannot place, by its line in the file', async () => {
  const { info, warnings, features } = await openCsv(
    [
      'name,lat,lon,seats',
      '"two\nlines",35.5,139.75,1',
      'empty,,139,2',
      'words,unknown,139,3',
      'zero,0,0,4',
      'typo,35.5,13975,5',
      'swapped,139.75,35.5,6',
      'name,lat,lon,seats',
      '合計,71,170,21席',
      '',
    ].join('\n'),
  );

  assert.deepEqual([info.featureCount, info.bbox], [2, HALL]);
  assert.deepEqual(
    (await features()).map(({ properties }) => properties.seats),
    [1, 2, 3, 4, 5, 6, '21席'],
  );
  assert.deepEqual(warnings, [
    'Line 9: skipped, being the header again.',
    'Line 4: not on the map, because the latitude or longitude is empty.',
    'Line 5: not on the map, because the latitude or longitude is not a number (unknown, 139).',
    'Line 6: not on the map, because 0, 0 stands for an unknown position.',
    'Line 7: not on the map, because the latitude or longitude is out of range (35.5, 13975).',
    'Line 8: latitude and longitude were the wrong way round, and were swapped (139.75, 35.5).',
    'Line 10: not on the map, being a row of totals.',
  ]);
});

test('keeps a position far from all the others, and points it out', async () => {
  const { info, warnings } = await openCsv(`lat,lon\n${'35.5,139.75\n'.repeat(20)}35.5,39.75\n`);

  assert.equal(info.featureCount, 21);
  assert.match(warnings.join(), /^Line 22: shown, but far/);
});

test('warns of rows whose cells do not fit the header', async () => {
  const { warnings } = await openCsv('lat,lon,name\n1,2,Hall, East\n1,2.');

  assert.match(warnings[1], /^Line 2: more cells/);
  assert.match(warnings[0], /^Line 3: .*cut short/);
});

test('every column gets a name of its own, __proto__ included', async () => {
  const [row] = await rowsOf('a,a,,__proto__,lat,lon,\nw,x,y,z,1,2,\n');

  assert.equal(
    JSON.stringify(row),
    '{"a":"w","a_2":"x","column_3":"y","__proto__":"z","lat":1,"lon":2}',
  );
});

test('refuses what it cannot read, with the cause', async () => {
  for (const [content, pattern] of [
    ['', /empty/],
    ['<html><body>lat,lon</body></html>', /web page/],
    ['PK\x03\x04', /ZIP/],
    ['名称,電話\nA,B\n', /no latitude and longitude columns.*名称, 電話/],
    ['lat,lon,name\n1,2,A\n1,2,"cut', /line 3 is never closed/],
    ['X,Y\n-25000,81000\n', /out of range.*line 2/],
  ]) {
    await assert.rejects(openCsv(content), problem('invalidData', pattern));
  }
});
