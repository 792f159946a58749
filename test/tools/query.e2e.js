import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MAX_RESULT_CHARACTERS } from '../../src/limits.ts';
import { collection, feature, NO_WEBGL, ring, useMaps } from '../support/map-page.js';

const openMap = useMaps(NO_WEBGL);

const MANY = 3_000;
const ward = (west, 区) => feature('Polygon', [ring(west, 35, west + 0.01, 35.01)], { 区 });
const PROJECT = {
  kasc: `base: none
csv: 防災/避難所（洪水） | shelters.csv | City office | updated=2026-04-01 | where=名称 <> '廃校'
geojson: Areas/City wards | wards.geojson | off
csv: Lamps | lamps.csv | off
csv: Stats | stats.csv | Census | off
xyz: Photo | /tiles/{z}/{x}/{y}.png | off`,
  routes: {
    '/city/shelters.csv':
      '名称,経度,緯度\n廃校,138.004,35.004\n西小,138.005,35.005\n東小,138.025,35.005\n東中,138.026,35.006\n未定,,',
    '/city/stats.csv': '区,elderly\n西,"1,200"\n東,90\n山,-',
    '/city/wards.geojson': collection(ward(138, '西'), ward(138.02, '東'), ward(138.04, '山')),
    '/city/lamps.csv': `no,lon,lat\n${Array.from({ length: MANY }, (_, no) => `${no},${138 + no / 1e5},35`).join('\n')}`,
  },
};
const PER_WARD = `SELECT w."区", count(s."名称") AS n, w.geometry FROM city wards w
  LEFT JOIN 避難所（洪水） s ON ST_Contains(w.geometry, s.geometry) GROUP BY ALL ORDER BY n DESC`;

test('queryLayers', async (t) => {
  const map = await openMap(t, PROJECT);
  const query = (sql, more) => map.call('queryLayers', { sql, ...more });
  const ask = (sql) => map.callAsModel('queryLayers', { sql });

  await t.test('joins a hidden layer to a filtered one, and cites both', async () => {
    const { columns, rows, sources } = await query(PER_WARD);

    assert.deepEqual(columns, ['区', 'n', 'geometry']);
    assert.deepEqual(rows, [
      { 区: '東', n: 2, geometry: ward(138.02).geometry },
      { 区: '西', n: 1, geometry: ward(138).geometry },
      { 区: '山', n: 0, geometry: ward(138.04).geometry },
    ]);
    assert.deepEqual(
      sources.map(({ layer, source }) => [layer, source]),
      [
        ['City wards', null],
        ['避難所（洪水）', 'City office'],
      ],
    );
  });

  await t.test("a model's layer is AI-generated if it wrote the geometry", async () => {
    const invented = `SELECT 'Invented' AS name, ST_Point(138, 35) AS geometry FROM 避難所（洪水）`;
    const drawn = async (sql) => {
      const { result } = await map.callAsModel('queryLayers', { sql, title: 'Drawn' });
      const { feature, source } = await map.call('showFeature', { name: 'Drawn', index: 0 });

      await map.call('removeDataLayer', { name: 'Drawn' });

      return [
        result.layer.aiGenerated,
        feature.properties.aiGenerated,
        source,
        result.sources.some((one) => /^AI/.test(one.source)),
      ];
    };

    assert.deepEqual(await drawn(invented), [true, true, 'AI-generated, not official data', true]);
    assert.deepEqual(await drawn(PER_WARD), [undefined, undefined, 'City office', false]);
  });

  await t.test('leads from a row to its feature', async () => {
    const { result, evidence } = await ask(`SELECT "名称", geometry FROM "防災/避難所（洪水）"
      WHERE ST_DWithin("避難所（洪水）".geometry, ST_Point(138.027, 35.006), 100)`);
    const { name, indexes } = result.features;

    assert.deepEqual(result.rows, [{ 名称: '東中', geometry: 'POINT (138.026 35.006)' }]);
    assert.deepEqual(
      evidence.places.map(({ title }) => title),
      ['東中'],
    );
    assert.equal(
      (await map.call('showFeature', { name, index: indexes[0] })).feature.title,
      '東中',
    );
  });

  await t.test('gives a host every row, and a model the first and their number', async () => {
    const { result } = await ask('SELECT * FROM lamps');

    assert.equal((await query('SELECT * FROM lamps')).rows.length, MANY);
    assert.equal(result.rowCount, MANY);
    assert.match(result.cut, new RegExp(`first ${result.rows.length} of ${MANY} rows`));
    assert.ok(JSON.stringify(result).length < MAX_RESULT_CHARACTERS);
    assert.equal(
      (await query('SELECT 1 FROM lamps a, lamps b WHERE b.no < 100')).error.code,
      'tooLarge',
    );
  });

  await t.test('draws its result as a layer, which can be queried and undone', async () => {
    const { layer } = await query(PER_WARD, { title: 'Per ward' });

    assert.deepEqual([layer.featureCount, layer.fields], [3, ['区', 'n']]);
    assert.deepEqual((await query(`SELECT sum(n) AS n FROM ${layer.id}`)).rows, [{ n: 3 }]);
    await map.call('undo');
    assert.equal((await query('FROM "Per ward"')).error.code, 'notFound');
    assert.match((await query('FROM lamps WHERE no < 0', { title: 'None' })).note, /no layer/);
    assert.match(
      (await query('SELECT 名称 AS 住所 FROM 避難所（洪水）', { title: 'None' })).error.message,
      /Select the geometry too/,
    );
  });

  await t.test('warns of what was meant for another engine', async () => {
    const near = (reach) =>
      query(
        `SELECT count(*) FROM lamps WHERE ST_DWithin(geometry, ST_Point(138.01, 35), ${reach})`,
      );

    assert.match((await near('0.005')).warning, /metres/);
    assert.match((await near('500 / 111320.0')).warning, /metres/);
    assert.equal((await near('500')).warning, undefined);
    assert.match(
      (await query("FROM lamps WHERE ST_GeometryType(geometry) = 'ST_Point'")).warning,
      /'POINT'/,
    );
  });

  await t.test('warns of a reach under a metre, in a chart too, and not of a share', async () => {
    for (const condition of [
      'ST_DWithin(geometry, ST_Point(138.01, 35), 0.5)',
      'ST_Distance(geometry, ST_SetSRID(ST_Point(138.01, 35), 4326)) < 0.1',
    ]) {
      const sql = `SELECT 'near', count(*) FROM lamps WHERE ${condition}`;

      assert.match((await query(sql)).warning, /metres/);
      assert.match(
        (await map.call('showChart', { type: 'bar', title: 'T', sql })).warning,
        /metres/,
      );
      await map.page.keyboard.press('Escape');
    }

    const median = await query('SELECT quantile_cont(ST_Area(geometry), 0.5) FROM "City wards"');

    assert.deepEqual([median.rowCount, median.warning], [1, undefined]);
  });

  await t.test('joins a sheet without positions, and warns of what is no number', async () => {
    const sql = 'SELECT 区, elderly FROM Stats JOIN "City wards" USING (区) ORDER BY elderly';
    const { rows, warning, sources, features } = await query(sql);
    const pressed = await map.call('highlightRows', { sql, rows: [{ column: '区', label: '西' }] });
    const { layer } = await query(sql.replace('elderly', 'elderly, "City wards".geometry'), {
      title: 'Elderly',
    });

    assert.deepEqual(
      rows.map(({ 区 }) => 区),
      ['東', '西', '山'],
    );
    assert.match(warning, /"elderly".*"-".*"Stats" has no positions/);
    assert.equal(sources[0].source, 'Census');
    assert.deepEqual(features.indexes, [1, 0, 2]);
    assert.deepEqual(pressed.highlighted, [{ layer: 'City wards', count: 1 }]);
    assert.deepEqual([layer.featureCount, layer.stale, layer.warnings], [3, undefined, []]);
  });

  await t.test('reads nothing but layers, and changes nothing', async () => {
    for (const [sql, pattern] of [
      ["FROM read_csv('/city/other.csv')", /no file or URL/],
      ["FROM '/city/other.csv'", /No layer/],
      ['DELETE FROM lamps', /read-only/],
      ['FROM Photo', /picture tiles/],
      ['SELECT 名前称 FROM 避難所（洪水）', /Did you mean "名称"/],
    ]) {
      assert.match((await query(sql)).error.message, pattern);
    }
    assert.ok(!map.site.requests.some(({ path }) => path.includes('other')));
  });

  await t.test('can be stopped, and the next query runs', async () => {
    const code = await map.page.evaluate(async () => {
      const element = document.querySelector('kasugai-map');
      const stopper = new AbortController();
      const sql = 'SELECT count(*) FROM lamps a, lamps b, lamps c, lamps d';
      const detail = { name: 'queryLayers', args: { sql }, signal: stopper.signal };
      const outcome = new Promise((respondWith) =>
        element.dispatchEvent(
          Object.assign(new CustomEvent('kasugai-call', { detail }), { respondWith }),
        ),
      );

      // The data worker answers in turn, so by then it has handed the query on.
      for (let turn = 0; turn < 5; turn++)
        await element.callTool('describeLayer', { name: 'Lamps' });
      stopper.abort();

      return (await outcome).result.error.code;
    });

    assert.equal(code, 'aborted');
    assert.deepEqual((await query('SELECT count(*) AS n FROM lamps')).rows, [{ n: MANY }]);
  });
});
