import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as v from 'valibot';
import { ChartSchema, MAX_BARS, MAX_BINS, MAX_POINTS } from '../../src/chart.ts';
import { featuresBehind, plot } from '../../src/data/query/chart.ts';
import {
  collection,
  feature,
  point,
  polygon,
  problem,
  ring,
  sourceOf,
  testEngine,
} from './support.js';

/** A query's result, from its columns. Each row comes from the feature of its own index. */
function tableOf(columns) {
  return {
    fields: Object.keys(columns),
    geometryFields: Object.keys(columns).filter((name) => name === 'geometry'),
    keyFields: [],
    warnings: [],
    rowCount: Object.values(columns)[0].length,
    column: (name) => (row) => columns[name][row],
    featuresOf: (row) => [[row]],
  };
}

/** Every chart must survive being stored. */
function plotted(type, columns, options) {
  const { chart, ...rest } = plot(tableOf(columns), { type, title: 'T', ...options });

  assert.deepEqual(v.parse(ChartSchema, JSON.parse(JSON.stringify(chart))), chart);

  return { ...chart, ...rest, notes: chart.notes.map(({ en }) => en) };
}

const series = (length, at) => Array.from({ length }, (_, place) => at(place));
const edgesOf = ({ bins }) => [bins[0].from, ...bins.map(({ to }) => to)];

test('labels are the first column and values the next numbers, unless the call says', () => {
  const chosen = (type, columns, options) => {
    const { x, series, unplotted } = plotted(type, columns, options);

    return [x, series, unplotted];
  };
  const wide = { geometry: [{}], name: ['a'], kind: ['b'], none: [null], n: [1], m: ['1,200'] };

  assert.deepEqual(chosen('bar', wide), ['name', ['n'], ['geometry', 'kind', 'none', 'm']]);
  assert.deepEqual(chosen('line', wide)[1], ['n', 'm']);
  assert.deepEqual(chosen('bar', wide, { x: 'KIND', y: ['ｍ'] }).slice(0, 2), ['kind', ['m']]);
  assert.deepEqual(chosen('bar', { n: [3], name: ['a'] }), ['name', ['n'], []]);
  assert.deepEqual(chosen('bar', { year: [2024], n: [3] }), ['year', ['n'], []]);
  assert.deepEqual(chosen('bar', { year: [2024], n: [null] }), ['year', ['n'], []]);
  assert.equal(chosen('histogram', wide)[0], 'n');
});

test('a query that cannot be plotted is told how to mend', () => {
  const refused = (type, columns, options, code, pattern) =>
    assert.throws(() => plotted(type, columns, options), problem(code, pattern));
  const columns = { name: ['a', 'a'], n: [1, 2], geometry: [{}, {}] };

  refused('bar', { n: [1] }, {}, 'invalidArguments', /labels and one of numbers.*GROUP BY/);
  refused('histogram', { name: ['a'] }, {}, 'invalidArguments', /numbers.*gives: name/);
  refused('bar', columns, { y: ['name'] }, 'invalidArguments', /holds text, such as "a"/);
  refused('bar', columns, { x: 'geometry' }, 'invalidArguments', /holds geometries/);
  refused('bar', columns, { x: 'nam' }, 'notFound', /Did you mean "name"/);
  refused('line', { year: [1, 1], n: [1, 2] }, {}, 'invalidArguments', /GROUP BY "year"/);
  refused('line', columns, {}, 'invalidArguments', /"a" has several/);
});

test('a missing value is not zero, and text in its place is reported', () => {
  const { rows, notes, summary } = plotted('bar', {
    name: ['a', null, 'c', 'd', 'e'],
    n: [0, -2, null, '不明', '１２'],
  });

  assert.deepEqual(
    rows.map(({ label, values }) => [label, ...values]),
    [
      ['a', 0],
      ['', -2],
      ['c', null],
      ['d', null],
      ['e', 12],
    ],
  );
  assert.match(notes[0], /1 in "n", such as "不明"/);
  assert.deepEqual(summary.n, {
    count: 3,
    sum: 10,
    min: { value: -2, label: '' },
    max: { value: 12, label: 'e' },
  });
});

test('bars past the limit are counted, and are in the summary', () => {
  const { rows, notes, summary } = plotted('bar', {
    name: series(100, (at) => `n${at}`),
    n: series(100, (at) => at),
  });

  assert.equal(rows.length, MAX_BARS);
  assert.deepEqual(notes, ['Showing the first 60 of 100; 40 left out.']);
  assert.deepEqual(summary.n.max, { value: 99, label: 'n99' });
});

test('no rows make an empty chart of any type', () => {
  for (const type of ['bar', 'line', 'histogram']) {
    const { rows, bins } = plotted(type, { name: [], n: [] });

    assert.deepEqual(rows ?? bins, []);
  }
});

test('a line is in order of its dates, however they are typed', () => {
  const placed = (...labels) => {
    const { scale, rows, notes } = plotted(
      'line',
      { x: labels, n: labels.map(() => 1) },
      { x: 'x' },
    );
    const where = ({ at }) => (scale === 'time' ? new Date(at).toISOString().slice(0, 19) : at);

    return [scale, ...rows.map(where), ...notes].join(' ').replaceAll('T00:00:00', '');
  };

  assert.equal(
    placed('2024/10/1', '令和6年2月3日', '２０２４年９月', 'H31.4.30'),
    'time 2019-04-30 2024-02-03 2024-09-01 2024-10-01',
  );
  assert.equal(placed('令和2年度', '令和元年度'), 'time 2019-01-01 2020-01-01');
  assert.equal(placed(202501, 202412), 'time 2024-12-01 2025-01-01');
  assert.equal(placed('2024.10', '2024.1', '2024.9'), 'time 2024-01-01 2024-09-01 2024-10-01');
  assert.equal(
    placed('2024-04-01T09:00:30+09:00', '2024年4月1日 9:00'),
    'time 2024-04-01T09:00:00 2024-04-01T09:00:30',
  );
  assert.equal(placed(2020, 1234.5, 2000), 'number 1234.5 2000 2020');
  assert.equal(placed('4月', '1月'), 'order 0 1');
  assert.match(
    placed('2024/1', '合計', '2024/2'),
    /^time \S+ \S+ Rows left out.*1, such as "合計"/,
  );
});

test('a long line keeps its ends, its peaks and its gaps, and says that it is thinned', () => {
  const level = series(20_000, (at) => (at >= 5_000 && at < 6_000 ? null : at % 7));

  [level[12_345], level[777]] = [99, -99];

  const { rows, notes } = plotted('line', { x: series(20_000, (at) => at), level });
  const kept = new Map(rows.map(({ at, values }) => [at, values[0]]));

  assert.ok(rows.length <= MAX_POINTS);
  assert.deepEqual(
    [kept.get(12_345), kept.get(777), kept.has(0), kept.has(19_999)],
    [99, -99, true, true],
  );
  assert.ok(rows.some(({ values }) => values[0] === null));
  assert.match(notes[0], new RegExp(`${rows.length} of 20,000 points`));
});

test('bins have round edges, and whole numbers are never split or merged at the top', () => {
  const bins = (n, count) => plotted('histogram', { n }, { bins: count });

  assert.deepEqual(edgesOf(bins([1, 2, 3, 3, 3, 3, 3, 3, 3])), [1, 2, 3, 4]);
  assert.deepEqual(edgesOf(bins([0.3, 0.4, 0.5, 0.6])), [0.3, 0.4, 0.5, 0.6, 0.7]);
  assert.deepEqual(edgesOf(bins([0, 33, 100], 5)), [0, 20, 40, 60, 80, 100]);
  assert.deepEqual(bins([7, 7]).bins, [{ from: 7, to: 7, closed: true, count: 2 }]);
  assert.deepEqual(bins([1, null, 'x', 2, 9]).summary, {
    count: 3,
    min: 1,
    max: 9,
    mean: 4,
    median: 2,
  });
  assert.match(bins([1, null, 'x', 2, 9]).notes[0], /no number: 2 of 5/);
});

test('each value is in one bin, and a bin finds exactly the rows that it counted', () => {
  const layers = [{ dataset: { shapes: { isPlaced: () => true } } }];
  const numbers = fc.oneof(
    fc.array(
      fc.integer({ min: -50, max: 50 }).map((n) => n / 10),
      { minLength: 1 },
    ),
    fc.array(
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0),
      { minLength: 1 },
    ),
  );
  const counts = fc.option(fc.integer({ min: 1, max: MAX_BINS }), { nil: undefined });

  fc.assert(
    fc.property(numbers, counts, (n, asked) => {
      const { bins } = plotted('histogram', { n }, { bins: asked });
      const found = bins.flatMap(({ count, ...range }) => {
        const [rows] = featuresBehind(tableOf({ n }), [{ column: 'n', ...range }], layers);

        assert.equal(rows.length, count);

        return [...rows];
      });

      assert.deepEqual(
        found.sort((a, b) => a - b),
        [...n.keys()],
      );
      assert.ok(bins[0].count > 0 && bins.at(-1).count > 0);
      if (asked && bins.length > 1) assert.equal(bins.length, asked);
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('a bar finds its features through GROUP BY and joins, by its label', async () => {
  const engine = testEngine();
  const areas = ['west', 'east', 'east'].map((name, at) =>
    feature(polygon(ring(at, 0, at + 1, 1)), { name, people: 10 * at }),
  );
  const sites = [
    feature(point(0.5, 0.5), { kind: 'a' }),
    feature(point(1.5, 0.5), { kind: null }),
    feature(null, { kind: 'a' }),
    feature(point(0.2, 0.2), { kind: 'a' }),
  ];
  const behind = async (sql, ...matches) => {
    const layers = ['areas', 'sites'].map((key) => ({ key, written: [key], names: [key] }));
    const found = await engine.featuresBehind('job', { sql, layers }, matches);

    return found.map((indexes) => [...indexes]);
  };
  const kinds = 'SELECT kind, count(*) FROM sites GROUP BY 1 ORDER BY 2 DESC';
  const joined = `SELECT name, count(*) FROM areas a JOIN sites s
    ON ST_Contains(a.geometry, s.geometry) GROUP BY name`;
  const east = { column: 'name', label: 'east' };

  await engine.load('areas', sourceOf(collection(areas)));
  await engine.load('sites', sourceOf(collection(sites)));

  assert.deepEqual(await behind(kinds, { column: 'kind', label: 'a' }), [[], [0, 3]]);
  assert.deepEqual(await behind(kinds, { column: 'kind', label: '' }), [[], [1]]);
  assert.deepEqual(await behind(kinds, { column: 'kind', label: 'gone' }), [[], []]);
  assert.deepEqual(await behind(joined, { column: 'name', label: 'west' }), [[0], [0, 3]]);
  assert.deepEqual(
    await behind('SELECT name, people FROM areas', east, { column: 'people', value: 20 }),
    [[2], []],
  );
});

test('a lone row of figures has a bar for each column, which finds that row', () => {
  const totals = { p: [420_736], h: ['182039'] };
  const { x, rows, summary } = plotted('bar', totals);
  const layer = { dataset: { shapes: { isPlaced: () => true } } };
  const grouped = plot({ ...tableOf(totals), keyFields: ['p'] }, { type: 'bar', title: 'T' });

  assert.deepEqual(rows, [
    { label: 'p', values: [420_736] },
    { label: 'h', values: [182_039] },
  ]);
  assert.deepEqual(
    [...featuresBehind(tableOf(totals), [{ column: x, label: 'h' }], [layer])[0]],
    [0],
  );
  assert.deepEqual(summary, {});
  assert.equal(grouped.chart.x, 'p');
  assert.equal(plotted('bar', totals, { x: 'p' }).rows.length, 1);
  assert.equal(plotted('bar', { ward: ['01'], n: [5] }).x, 'ward');
});
