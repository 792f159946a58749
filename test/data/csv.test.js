import assert from 'node:assert/strict';
import { test } from 'node:test';
import Encoding from 'encoding-japanese';
import { parseDegrees } from '../../src/data/readers/degrees.ts';
import { assertNear, read } from './reading.js';
import { line, open, point, polygon, problem, ring } from './support.js';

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

test('a legacy encoding gets a warning unless a Japanese header bears it out', async () => {
  const japanese = (text, to) =>
    Buffer.from(Encoding.convert(Encoding.stringToCode(text), to, 'UNICODE'));

  for (const [name, encoding] of [
    ['避難所', 'EUCJP'],
    ['ｺﾐｭﾆﾃｨ館', 'SJIS'],
  ]) {
    for (const header of ['name', '名称']) {
      const { rows, warnings } = await read(
        'csv',
        japanese(`${header},lat,lon\n${name},1,2\n`, encoding),
      );

      assert.deepEqual([rows[0][header], warnings.length], [name, header === 'name' ? 1 : 0]);
    }
  }
  for (const name of ['São Paulo', 'Café']) {
    const { warnings } = await read('csv', Buffer.from(`name,lat,lon\n${name},1,2\n`, 'latin1'));

    assert.match(warnings.join(), /If letters look wrong, save the file as UTF-8/);
  }
});

test('a control character does not change the encoding', async () => {
  assert.deepEqual(await rowsOf('名称,lat,lon\nA\v\0\x1bB,1,2\n\x1a'), [
    { 名称: 'A\v\0\x1bB', lat: 1, lon: 2 },
  ]);
});

test('a comma in a number is read as what the file shows it to be, or left as written', async () => {
  for (const [separator, cells, expected] of [
    [',', ['1,200', '350', '120,500'], [1200, 350, 120500]],
    [',', ['101,102', '103'], ['101,102', '103']],
    [',', ['1,2', '3'], ['1,2', '3']],
    [';', ['1,5', '1.234,5'], [1.5, 1234.5]],
    [';', ['1,200.5', '3'], [1200.5, 3]],
    [';', ['1,200', '3'], ['1,200', '3']],
  ]) {
    const rows = cells.map((cell) => `"${cell}"${separator}POINT (1 2)\n`);

    assert.deepEqual(
      (await rowsOf(`n${separator}WKT\n${rows.join('')}`)).map(({ n }) => n),
      expected,
    );
  }
});

test('reads a column of WKT, hexadecimal WKB or GeoJSON', async () => {
  const multiPoint = {
    type: 'MultiPoint',
    coordinates: [
      [1, 2],
      [3, 4],
    ],
  };
  const cases = [
    ['point(1 2)', point(1, 2)],
    ['SRID=4326;POINT(1e0 +2. 3)', point(1, 2, 3)],
    ['POINT M (1 2 3)', point(1, 2)],
    ['LINESTRING ZM (0 0 1 9 ,\n1 1 2 9)', line([0, 0, 1], [1, 1, 2])],
    ['POLYGON((0 0,1 0,1 1,0 1,0 0))', polygon(ring(0, 0, 1, 1))],
    ['MULTIPOINT (1 2, 3 4)', multiPoint],
    ['MULTIPOINT ((1 2), (3 4))', multiPoint],
    ['0101000000000000000000F03F0000000000000040', point(1, 2)],
    ['{""type"":""Point"",""coordinates"":[1,2]}', point(1, 2)],
  ];
  const { geometries, dataset } = await read(
    'csv',
    `n,shape\n${cases.map(([cell]) => `1,"${cell}"\n`).join('')}`,
  );

  assert.deepEqual(
    geometries,
    cases.map(([, geometry]) => geometry),
  );
  assert.deepEqual([dataset.attributes.fields, dataset.geometryName], [['n'], 'shape']);
});

test('reads a MULTIPOLYGON with a very long outline', async () => {
  const text = `WKT\n"MULTIPOLYGON (((0 0, ${'1 0, '.repeat(2e5)}1 1, 0 0)), ((2 2, 3 2, 3 3, 2 2)))"\n`;
  const [{ coordinates }] = (await read('csv', text)).geometries;

  assert.deepEqual(
    coordinates.map(([outline]) => outline.length),
    [200_003, 4],
  );
});

test('lists each row whose WKT is empty or not valid', async () => {
  const invalid = [
    'POINT (1,5 2,5)',
    'POINT (1 2) x',
    'POINT (1 2, 3 4)',
    'POINT (1-2)',
    'POINT (1x 2)',
    'POINT ((1 2)',
    'POINT (1 2), POINT (3 4)',
    'LINESTRING (0 0, 1,5 2)',
    'LINESTRING Z (0 0 0, 1 1, 2 2)',
    'LINESTRING (0 0, 1',
    'n/a',
    'GEOMETRYCOLLECTION ('.repeat(1e4),
  ];
  const cells = ['POINT (1 2)', 'POLYGON EMPTY', ...invalid];
  const { unplaced } = await read('csv', `WKT\n${cells.map((cell) => `"${cell}"\n`).join('')}`);

  assert.deepEqual(unplaced, [
    [3, 'not on the map, for lack of a geometry'],
    ...invalid.map((_, at) => [4 + at, 'not on the map, because the geometry is not valid']),
  ]);
});

test('geom=, lat= and lon= choose between a geometry and coordinates', async () => {
  const text = 'WKT,other,a,b\nPOINT (1 2),POINT (3 4),5,6\n';
  const placed = async (options) => (await read('csv', text, options)).geometries;

  assert.deepEqual(await placed({}), [point(1, 2)]);
  assert.deepEqual(await placed({ geom: 'OTHER' }), [point(3, 4)]);
  assert.deepEqual(await placed({ lon: 'a', lat: 'b' }), [point(5, 6)]);
  await assert.rejects(placed({ geom: 'others' }), problem('notFound', /"other"/));
});

test('a table of addresses loads with its rows unplaced, and any table does for SQL', async () => {
  const listed = await read(
    'csv',
    '一覧\n名称,所在地,電話\nA,焼津市本町2-16-32,1\n\nB,焼津市石津1,2\n',
  );
  const plain = await read('csv', 'code;count\n007;3\n', { isTable: true });

  assert.deepEqual(
    listed.unplaced.map(([number]) => number),
    [3, 5],
  );
  assert.match(listed.warnings[0], /"所在地".*can be geocoded/);
  assert.deepEqual([plain.rows, plain.warnings], [[{ code: '007', count: 3 }], []]);
});

test('with crs=, X runs north or east as the zone requires, or the reader asks', async () => {
  const crs = 'EPSG:6677';
  const placed = async (text, options) =>
    (await read('csv', text, { crs, ...options })).geometries[0].coordinates;
  const hachijo = await placed('northing,easting\n-320000,-4000\n');

  assertNear(hachijo, [139.79, 33.11], 0.01);
  assertNear(await placed('X,Y\n-320000,-4000\n'), hachijo);
  assertNear(await placed('X,Y\n-4000,-320000\n'), hachijo);
  assertNear(await placed('WKT\n"SRID=6677;POINT (-4000 -320000)"\n', { crs: undefined }), hachijo);
  await assert.rejects(placed('X,Y\n-35000,-6000\n'), problem('ambiguous', /lat=X and lon=Y/));
});

test('rows that a column marks as Tokyo Datum are shifted, and the others are not', async () => {
  const { geometries } = await read(
    'csv',
    '緯度,経度,測地系\n35.5,139.75,日本測地系\n35.5,139.75,日本測地系2011\n',
  );

  assertNear(geometries[0].coordinates, [139.74677475, 35.50325877]);
  assert.deepEqual(geometries[1], point(139.75, 35.5));
});

test('the numbers of rows and columns have limits', async () => {
  await assert.rejects(
    openCsv(`lat,lon${'\n'.repeat(2e6)}`),
    problem('tooLarge', /2,000,000 rows/),
  );
  await assert.rejects(
    openCsv(`lat,lon${',a'.repeat(2000)}\n1,2\n`),
    problem('tooLarge', /2,000 columns/),
  );
});
