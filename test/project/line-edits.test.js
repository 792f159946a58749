import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { footprintOf } from '../../src/project/footprint.ts';
import { parseLine } from '../../src/project/kasc.ts';
import { withOptions, withQuery } from '../../src/project/line-edits.ts';
import { urlsOf } from '../../src/project/model.ts';
import { projectOf } from '../../src/project/state.ts';
import { Store } from '../../src/project/store.ts';

const layersOf = (text) => projectOf(new Store(text, 'https://city.example/a.kasc').state).layers;

test('an edit leaves the rest of a line as written, and where= stays last', () => {
  const line = 'gpkg:A|a.gpkg|City|future=1 | where=a || b = 1\r';

  assert.equal(
    withOptions(line, { opacity: '0.5' }),
    'gpkg:A|a.gpkg|City|future=1 | opacity=0.5 | where=a || b = 1\r',
  );
  assert.equal(withOptions(line, { where: '' }), 'gpkg:A|a.gpkg|City|future=1\r');
  assert.equal(
    withQuery('sql: A | SELECT 1 | style=a.qml | off', "SELECT 'a|b'"),
    "sql: A | SELECT 'a|b' | style=a.qml | off",
  );
});

test('a value either reads back as given and changes nothing else, or is refused', () => {
  const piece = fc.constantFrom('|', '||', ' ', "'", '"', 'a', '=', 'off', 'style=x', '\n');
  const value = fc
    .array(piece, { minLength: 1, maxLength: 7 })
    .map((pieces) => pieces.join('').trim());
  const before = 'csv: A | a.csv | City | color=red';
  let accepted = 0;

  fc.assert(
    fc.property(fc.constantFrom('where', 'label'), value.filter(Boolean), (key, text) => {
      let edited;
      try {
        edited = withOptions(before, { [key]: text });
      } catch (error) {
        return assert.equal(error.problem.code, 'invalidArguments');
      }

      const { options, values, on } = parseLine(edited);
      accepted++;
      assert.deepEqual(
        [Object.fromEntries(options), values, on],
        [{ color: 'red', [key]: text }, ['a.csv', 'City'], true],
      );
    }),
    { seed: 3, numRuns: 2000 },
  );
  assert.ok(accepted > 500);
});

test('fields after where= are read as fields, but the bars of its SQL are not', () => {
  const where = (rest) => parseLine(`duckdb: A | a.csv | where=${rest}`).options.get('where');

  for (const rest of ['a > 1 |', 'a > 1 | render=entity |', 'a > 1 | limit=5 | 東京都'])
    assert.equal(where(rest), 'a > 1');
  for (const sql of ['a || b = 1', 'a | 1 > 0', "a = 'x | off | y'"]) assert.equal(where(sql), sql);
});

test("a tile line's servers are those that {s} stands for, and it can stand for no other", () => {
  const [layer] = layersOf('xyz: A | https://{s}.example/{z}/{x}/{y} | subdomains=t1,t2');

  assert.deepEqual(
    urlsOf(layer).map((url) => new URL(url).host),
    ['t1.example', 't2.example'],
  );
  assert.deepEqual(
    layersOf('xyz: A | https://{s}@city.example/{z}/{x}/{y} | subdomains=other.example/,a'),
    [],
  );
});

test('a line that cannot be drawn is a layer that says why', () => {
  const layers = layersOf(
    'czml: A | a.czml\nduckdb: B | b.gml\nwmts: C | /c | layer=c | tilematrixset=EPSG:4326',
  );

  assert.deepEqual(
    layers.map(({ source }) => source.kind),
    Array(3).fill('unsupported'),
  );
  [/"czml"/, /b\.gml/, /EPSG:4326/].forEach((cause, place) =>
    assert.match(layers[place].source.reason.en, cause),
  );
});

test('only an indexed file with no need of all its features follows the view', () => {
  const follows = (line) => layersOf(line)[0].source.data.follows;

  assert.equal(follows('flatgeobuf: A | a.fgb'), 'index');
  assert.equal(follows('duckdb: A | a.parquet | bbox=auto | render=primitive'), 'index');
  assert.equal(follows('flatgeobuf: A | a.fgb | bbox=off'), undefined);
  assert.equal(follows('flatgeobuf: A | a.fgb | color_by=a'), undefined);
  assert.equal(follows("sql: A | SELECT * FROM 'a.csv' WHERE ST_Intersects(geom, :bbox)"), 'query');
  assert.equal(follows("sql: A | SELECT ':bbox' FROM 'a.csv'"), undefined);
});

test('the ground on screen is found from above, across the antimeridian and up to the horizon', () => {
  const seen = (pose) =>
    footprintOf(
      { latitude: 0, longitude: 0, height: 5000, heading: 0, pitch: -90, ...pose },
      { width: 700, height: 500 },
    );
  // 5,000 m × tan 30° is 2,887 m, or 0.0259° on the equator.
  assert.deepEqual(
    seen().map((edge) => edge.toFixed(3)),
    ['-0.026', '-0.019', '0.026', '0.019'],
  );

  const [west, , east] = seen({ longitude: 179.99 });
  assert.ok(west > 179.9 && east < -179.9);

  // The horizon is 252 km, or 2.27°, away.
  const [, south, , north] = seen({ pitch: -5 });
  assert.ok(south > 0 && north > 1.9 && north < 2.3, `${south} to ${north}`);
});
