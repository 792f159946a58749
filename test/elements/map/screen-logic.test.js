import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { planFiles } from '../../../src/elements/map/screen/file-plan.ts';
import {
  needsValue,
  printConditions,
  readConditions,
  TESTS,
} from '../../../src/elements/map/screen/filter/conditions.ts';
import { filterOf, narrowed } from '../../../src/elements/map/screen/filter/layer-filter.ts';
import { faultOf, typed } from '../../../src/elements/map/screen/filter/typed.ts';
import { Draft } from '../../../src/elements/map/screen/inspector/draft.ts';
import { groupsOf, movesPast, peersOf } from '../../../src/elements/map/screen/layer-order.ts';
import { ScrollScale } from '../../../src/elements/map/screen/table/scroll-scale.ts';
import { layersOf, withMove } from '../../../src/project/state.ts';

test('any conditions read back from their SQL as they were', () => {
  const text = fc.string({ unit: fc.constantFrom(...`a1 '"%_!-|あ’`, ' AND '), minLength: 1 });
  const field = text;
  const condition = fc.oneof(
    fc.record({
      field,
      test: fc.constantFrom(...TESTS),
      value: text,
      isNumber: fc.constant(false),
    }),
    fc.record({
      field,
      test: fc.constantFrom('is', 'isNot'),
      value: text,
      isNumber: fc.constant(false),
      isFolded: fc.constant(true),
    }),
    fc.record({
      field,
      test: fc.constantFrom('is', 'isNot', 'atLeast', 'under'),
      value: fc.double({ min: -1e9, max: 1e9, noNaN: true }).map(String),
      isNumber: fc.constant(true),
    }),
  );

  fc.assert(
    fc.property(fc.array(condition, { maxLength: 3 }), (conditions) => {
      assert.deepEqual(
        readConditions(printConditions(conditions)),
        conditions.map((one) => ({ ...one, value: needsValue(one.test) ? one.value : '' })),
      );
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('SQL is read as conditions only where they say the same', () => {
  assert.deepEqual(readConditions('定員>=100'), [
    { field: '定員', test: 'atLeast', value: '100', isNumber: true },
  ]);
  for (const sql of ['a = 1 OR b = 2', 'a BETWEEN 1 AND 2', "a ILIKE '%x_%'", 'a = b', '1 = 1']) {
    assert.equal(readConditions(sql), undefined, sql);
  }
});

test('a suggested text is matched exactly, a typed one in any spelling, and a number is a number', () => {
  const grades = { values: ['A', 'a'] };
  const sql = (test, value) => printConditions([typed({ field: 'f', test, value }, grades)]);
  const areas = { values: ['80', '不明'], isMostlyNumeric: true };

  assert.equal(sql('is', 'a'), `"f" = 'a'`);
  assert.equal(sql('is', 'ａ '), `fold("f") = fold('ａ')`);
  assert.equal(sql('is', '2024-04-01'), `"f" = '2024-04-01'`);
  assert.equal(faultOf({ test: 'atLeast', value: '1000㎡' }, areas), 'noNumber');
  assert.equal(faultOf({ test: 'is', value: '不明' }, areas), undefined);
  assert.equal(faultOf({ test: 'atLeast', value: '2024-04-01' }, grades), undefined);
  assert.equal(faultOf({ test: 'contains', value: '　' }, grades), 'noValue');
});

test('each step moves a row past its neighbour in the list, which is then the order of drawing', () => {
  const line = fc.tuple(fc.constantFrom('', 'G/', 'H/'), fc.boolean());
  const lines = fc.array(line, { minLength: 2, maxLength: 7 });

  fc.assert(
    fc.property(lines, fc.nat(), fc.constantFrom('above', 'below'), (kinds, pick, side) => {
      let state = {
        baseUrl: 'http://localhost/',
        lines: kinds.map(([group, isTiles], at) => ({
          id: `${at}`,
          text: isTiles ? `xyz: ${group}${at} | {z}/{x}/{y}.png` : `csv: ${group}${at} | a.csv`,
        })),
      };
      const named = (id) => layersOf(state).find((one) => one.id === id);
      const layer = named(`${pick % kinds.length}`);
      const peers = peersOf(layersOf(state), layer);
      const neighbour = peers[peers.indexOf(layer) + (side === 'above' ? -1 : 1)];
      fc.pre(!!neighbour);

      for (const move of movesPast(layersOf(state), layer, side, neighbour)) {
        const other = named(move.above ?? move.below);

        state = withMove(named(move.name), move.above ? 'above' : 'below', other)(state);
      }
      const listed = [...groupsOf(layersOf(state)).values()].flat();
      const isAbove = listed.indexOf(named(layer.id)) < listed.indexOf(named(neighbour.id));

      assert.deepEqual(listed, layersOf(state));
      assert.equal(isAbove, side === 'above');
    }),
    { seed: 3, numRuns: 200 },
  );
});

test("a condition narrows the site's own filter or query, and can be told from it again", () => {
  for (const [type, site] of [
    ['csv', 'a = 1  OR b = 2'],
    ['sql', "SELECT * FROM 'x.csv' WHERE (a = 1);"],
  ]) {
    const ui = { session: { siteLayer: () => ({ filter: site }) } };
    const filter = narrowed({ type }, site, '"c" > 3');
    const { original, added, isChanged } = filterOf(ui, { type, filter });

    assert.deepEqual([original, added, isChanged], [site, '"c" > 3', true]);
    assert.equal(filterOf(ui, { type, filter: site }).isChanged, false);
  }
});

test('a style goes with its data, and every file that is left out is explained', () => {
  const plan = (...names) => {
    const { layers, refusals } = planFiles(
      names.map((name) => new File([], name)),
      false,
    );

    return [
      ...layers.map(({ file, style }) => `${file.name}+${style?.name ?? ''}`),
      ...refusals.map(({ en }) => /^.* is (one part|a style|a map)/.exec(en)[0]),
    ];
  };

  assert.deepEqual(plan('look #1.qml', 'a.csv'), ['a.csv+look #1.qml']);
  assert.deepEqual(plan('a.csv', 'B.gpkg', 'b.QML', 'c.qml'), [
    'a.csv+',
    'B.gpkg+b.QML',
    'c.qml is a style',
  ]);
  assert.deepEqual(plan('r.dbf', 'r.shp', 'r.shp.xml', 'r.qml', 'a.csv', 'x.kasc'), [
    'a.csv+',
    'r.shp is one part',
    'x.kasc is a map',
  ]);
});

test('a draft survives a change of the project, a revert and a later visit', () => {
  const draft = new Draft();

  draft.follow('a\r\n');
  draft.type('a\nmine\n');
  draft.follow('a\r\ntheirs\r\n');
  assert.deepEqual([draft.fileText, draft.isOvertaken], ['a\r\nmine\r\n', true]);

  draft.replace();
  assert.equal(draft.text, 'a\ntheirs\n');
  draft.restore();
  draft.applied(draft.text);

  const later = new Draft();
  later.resume(draft.kept);
  later.follow('a\n');
  assert.equal(later.text, 'a\n');
  later.restore();
  assert.equal(later.text, 'a\nmine\n');
});

test('the scrollbar spans a million rows, while a wheel moves them pixel for pixel', () => {
  const scale = new ScrollScale();

  scale.resize(44_000_000, 400);
  scale.scrolled(scale.extent - 400);
  assert.equal(scale.top, 44_000_000 - 400);

  scale.moveTo(20_000_000);
  scale.scrolled(scale.scrollTop + 100);
  assert.equal(scale.top, 20_000_100);
});
