import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { MAX_CLASSES, PALETTES } from '../../../src/palettes.ts';
import { feature, line, open, point, problem, styled } from '../support.js';
import { withViews, WORLD } from './qml.js';

const points = (values) =>
  values.map((v, at) =>
    feature(point(at / 100, 0), { v, kind: at % 2 ? 'odd' : 'even', place: at }),
  );
const themed = async (values, thematic, more) =>
  withViews(await open(points(values), { thematic: { colorBy: 'v', ...thematic }, ...more }));
const classes = async (...stated) =>
  (await themed(...stated)).legend().map(({ label, count }) => `${label}: ${count}`);

test('each method gives its own breaks', async () => {
  const values = [1, 2, 3, 4, 5, 6, 50, 51, 100];

  assert.deepEqual(await classes(values, { classes: 3 }), ['1 – 3: 3', '4 – 6: 3', '7 – 100: 3']);
  assert.deepEqual(await classes(values, { classes: 3, method: 'equal' }), [
    '1 – 34: 6',
    '35 – 67: 2',
    '68 – 100: 1',
  ]);
  assert.deepEqual(await classes(values, { classes: 3, method: 'natural' }), [
    '1 – 6: 6',
    '7 – 51: 2',
    '52 – 100: 1',
  ]);
  assert.deepEqual(await classes([10, 9, 10], { method: 'categories' }), ['9: 1', '10: 2']);
});

test('numbers may be text, and what is no number has a class of its own', async () => {
  const opened = await themed(['1,200', '３', '20000', '4', '-', null], { classes: 2 });

  assert.deepEqual(
    opened.legend().map(({ label, count }) => [label, count]),
    [
      ['3 – 4', 2],
      ['5 – 20,000', 2],
      ['No value', 2],
    ],
  );
  assert.equal(opened.legend()[2].phrase.ja, '値なし');
  assert.match(opened.warnings.join(), /not a number in 1 of/);
});

test('text and codes are categories, of which the rare ones are joined', async () => {
  const many = await themed([...Array.from({ length: 40 }, (_, at) => `n${at}`), 'n39', '']);

  assert.deepEqual(await classes(['010', '002', '010']), ['002: 1', '010: 2']);
  assert.deepEqual(
    many
      .legend()
      .slice(-3)
      .map(({ label, count }) => [label, count]),
    [
      ['n39', 2],
      ['Other', 26],
      ['No value', 1],
    ],
  );
  assert.match(many.warnings.join(), /40 different values/);
});

test('classes follow the filter, and an empty result is no error', async () => {
  assert.deepEqual(await classes([1, 2, 300], { classes: 2 }, { where: 'v < 10' }), [
    '1: 1',
    '2: 1',
  ]);
  assert.deepEqual(await classes([1], { method: 'natural' }, { where: 'v < 0' }), []);
});

test('a wrong field leaves the layer plain, and names the right ones', async () => {
  for (const [values, thematic, code, cause] of [
    [[1], { colorBy: 'kynd' }, 'notFound', /Did you mean "kind"/],
    [
      ['a'],
      { colorBy: 'v', method: 'equal' },
      'invalidArguments',
      /"v" does not hold numbers.*"place"/,
    ],
    [
      [1],
      { colorBy: 'v', sizeBy: 'kind' },
      'invalidArguments',
      /"kind".*cannot set the size\. Use one of "/,
    ],
  ]) {
    const { info, warnings } = await open(points(values), { thematic });

    assert.ok(problem(code, cause)({ problem: info.styleProblem }));
    assert.equal(info.featureCount, 1);
    assert.match(warnings[0], cause);
  }
});

test('every palette has a different colour for each of the most classes', async () => {
  const values = Array.from({ length: MAX_CLASSES }, (_, at) => at);

  for (const palette of PALETTES) {
    const { legend, markers } = await themed(values, { palette, classes: MAX_CLASSES });
    const colors = legend().map(({ color }) => color);

    assert.equal(new Set(colors).size, MAX_CLASSES, palette);
    assert.deepEqual(
      markers().map(({ pin }) => pin.color),
      colors,
    );
  }
});

test('colour and size may follow two fields, and either class hides a feature', async () => {
  const { legend, markers } = await themed([1, 2, 3, 4], { colorBy: 'kind', sizeBy: 'v' });
  const indices = (hidden) => markers(1000, { hidden }).map(({ index }) => index);
  const radii = markers().map(({ glyph }) => glyph.radius);

  assert.deepEqual(
    legend().map(({ label }) => label),
    ['even', 'odd', 'v: 1', 'v: 2', 'v: 3', 'v: 4'],
  );
  assert.ok(radii.every((radius, at) => at === 0 || radius > radii[at - 1]));
  assert.deepEqual([indices([]), indices(['odd', 'v: 1'])], [[0, 1, 2, 3], [2]]);
});

test('lines take a size as their width', async () => {
  const lines = [1, 2].map((v) => feature(line([0, v], [1, v]), { v }));
  const { legend } = withViews(await open(lines, { thematic: { sizeBy: 'v' } }));

  assert.deepEqual(
    legend().map(({ glyph }) => glyph.figures[0].width),
    [1.5, 10],
  );
});

test('every feature is in one class, and classes rise with the values', async () => {
  const values = fc.array(
    fc.oneof(fc.integer({ min: 0, max: 5 }), fc.double({ min: -1e9, max: 1e9, noNaN: true })),
    { minLength: 1 },
  );

  await fc.assert(
    fc.asyncProperty(
      values,
      fc.constantFrom('quantile', 'equal', 'natural'),
      fc.integer({ min: 2, max: 9 }),
      async (all, method, count) => {
        const { legend, markers } = await themed(
          all.toSorted((a, b) => a - b),
          { method, classes: count },
        );

        assert.ok(legend().length <= count);
        assert.equal(new Set(legend().map(({ label }) => label)).size, legend().length);
        assert.deepEqual(
          markers().map(({ pin }) => pin.color),
          legend().flatMap((entry) => Array(entry.count).fill(entry.color)),
        );
      },
    ),
    { seed: 3, numRuns: 150 },
  );
});

test('clusters count every point that is drawn, at every zoom', async () => {
  const scattered = fc.sample(fc.tuple(fc.nat(2000), fc.nat(2000)), { seed: 5, numRuns: 1200 });
  const features = scattered.map(([x, y], at) =>
    feature(point(179.9 + x / 1e4, y / 1e4), { odd: at % 2 === 1 }),
  );
  const { engine } = await open(features, { thematic: { colorBy: 'odd' } });
  const markers = (meters, hidden) =>
    engine.markers([styled('a', { cluster: true, hidden })], WORLD, meters);
  const total = (all) => all.reduce((sum, { cluster }) => sum + (cluster?.count ?? 1), 0);

  for (let meters = 1e5; meters > 0.01; meters /= 3)
    assert.equal(total(await markers(meters)), 1200);
  assert.equal(total(await markers(100, ['true'])), 600);
  assert.ok((await markers(1e5)).length <= 2);
  assert.ok((await markers(0.01)).every(({ cluster }) => !cluster));
});

test('zooming in as a cluster says takes it apart, even if its points are at one place', async () => {
  for (const gap of [0.001, 0]) {
    const { engine } = await open([point(0, 0), point(gap, 0)]);
    const markers = (meters) => engine.markers([styled('a', { cluster: true })], WORLD, meters);
    const [{ cluster }] = await markers(500);

    assert.equal(cluster.count, 2);
    assert.deepEqual((await markers(500 / cluster.zoom)).map(({ index }) => index).sort(), [0, 1]);
  }
});
