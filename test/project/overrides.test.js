import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as v from 'valibot';
import { parseLine } from '../../src/project/kasc.ts';
import { withQuery } from '../../src/project/line-edits.ts';
import { layOver, overridesOf, OverridesSchema } from '../../src/project/overrides.ts';
import { withScene } from '../../src/project/scene.ts';
import * as changes from '../../src/project/state.ts';
import { Store } from '../../src/project/store.ts';
import { add, choose, edit, layer, move, retype, set, show } from './edits.js';

const { basemapOf, isVisible, layersOf, projectOf, textOf } = changes;
const BASE = 'https://city.example/';
const SITE = `# Flood map
title: Flood
base: Pale | pale/{z}/{x}/{y}.png
base: Photo | photo/{z}/{x}/{y}.jpg

geojson: Shelters | shelters.geojson | color=red
geojson: 避難所/公園 | parks.geojson | off

sql: Gauges | SELECT * FROM 'DATA/gauges.csv'
xyz: Depth//100-year | d100/{z}/{x}/{y}.png | opacity=0.6
xyz: Depth//Worst | dmax/{z}/{x}/{y}.png | off
geojson: Twin | twin.geojson
geojson: Twin | twin.geojson
`;

/** Edits one edition of the file, and lays the result, as JSON, over another. */
function carried(steps, { from = SITE, to = from, verbatim } = {}) {
  const [first, second] = [new Store(from, BASE), new Store(to, BASE)];
  for (const step of steps) first.update((state) => step(state, first.ids));

  const json = JSON.stringify(overridesOf(first.site, first.state, { verbatim }));
  const { change, skipped } = layOver(
    second.site,
    v.parse(OverridesSchema, JSON.parse(json)),
    second.ids,
  );
  second.update(change);

  return { edited: first.state, state: second.state, json, skipped: skipped.map((s) => s.kind) };
}

const titles = (state) => layersOf(state).map(({ title }) => title);
const optionsOf = (state, name) =>
  Object.fromEntries(
    parseLine(state.lines.find(({ id }) => id === layer(state, name).id).text).options,
  );
const picture = (state) => ({
  layers: layersOf(state).map((one) => [{ ...one, on: undefined }, isVisible(state, one)]),
  basemap: basemapOf(state),
  title: projectOf(state).title,
  flat: state.flat,
  scene: state.scene,
});

const anyLayer = fc.nat(20);
const anyStep = fc.oneof(
  fc
    .tuple(
      anyLayer,
      fc.constantFrom('color', 'opacity', 'label', 'where'),
      fc.constantFrom('', '0.5', 'red', "名前 = 'a'"),
    )
    .map(([name, key, value]) => set(name, { [key]: value })),
  fc.tuple(anyLayer, fc.boolean()).map((args) => show(...args)),
  fc.tuple(anyLayer, fc.constantFrom('above', 'below'), anyLayer).map((args) => move(...args)),
  fc.constantFrom('Mine', 'Shelters', 'Twin').map((title) => add(`geojson: ${title} | mine.json`)),
  fc.constantFrom('Photo', 'none', 'Pale', 'Own').map(choose),
  fc.constantFrom(
    (state) => ({ ...state, flat: !state.flat }),
    withScene({ fog: false, clip: { type: 'h', latitude: 1, longitude: 2, height: 3 } }),
    (state) => changes.withOnly(new Set([layer(state, 1).id]))(state),
    retype((text) => text.replace('title: Flood', 'title: Mine')),
    retype((text) => text.replace('shelters.geojson', 'other.geojson')),
    retype((text) => text.replace('SELECT *', 'SELECT a')),
    retype((text) => text.replace(/^xyz.*\r?\n/m, '')),
    retype((text) => text.replace(/\n\r?\n/, '\n')),
    retype((text) => text.replace(/^(.*?)(\r?\n)/, '$1$2$2# Note$2base: Own | o/{z}/{x}/{y}$2')),
  ),
);
const anySteps = fc.array(anyStep, { maxLength: 12 });
const RUNS = { seed: 5, numRuns: 200 };

test('any edits come back the same over the same file', () => {
  const anySite = fc.constantFrom(SITE, SITE.replaceAll('\n', '\r\n'), SITE.trimEnd());

  fc.assert(
    fc.property(anySteps, anySite, fc.boolean(), (steps, from, verbatim) => {
      const { edited, state, skipped } = carried(steps, { from, verbatim });

      assert.deepEqual(skipped, []);
      assert.deepEqual(picture(state), picture(edited));
      if (verbatim) assert.equal(textOf(state), textOf(edited));
    }),
    RUNS,
  );
});

test('a layer that the site adds is there, as the site wrote it, under any edits', () => {
  const fresh = 'xyz: Tsunami | tsunami/{z}/{x}/{y}.png';

  fc.assert(
    fc.property(anySteps, fc.nat(12), fc.boolean(), (steps, place, verbatim) => {
      const to = SITE.split('\n').toSpliced(place, 0, fresh).join('\n');
      const { edited, state, skipped } = carried(steps, { to, verbatim });

      assert.deepEqual(skipped, []);
      assert.ok(textOf(state).split('\n').includes(fresh));
      assert.ok(isVisible(state, layer(state, 'Tsunami')));
      assert.deepEqual(
        titles(state).filter((title) => title !== 'Tsunami'),
        titles(edited),
      );
    }),
    RUNS,
  );
});

test('an unedited file has no overrides, and one edit is no copy of the file', () => {
  assert.equal(carried([]).json, '{"version":1,"edits":[]}');

  const { json } = carried([
    set('Shelters', { color: 'blue' }),
    move('Worst', 'above', 'Shelters'),
  ]);
  assert.equal(JSON.parse(json).edits.length, 2);
  assert.doesNotMatch(json, /geojson|png/);
});

test('an edit follows its line when the site renames it or gives it another URL', () => {
  const steps = [set('Shelters', { label: 'name' })];
  const renamed = carried(steps, { to: SITE.replace('Shelters', 'Refuges') });
  const moved = carried(steps, { to: SITE.replace('shelters.geojson', 'new.geojson') });

  assert.equal(optionsOf(renamed.state, 'Refuges').label, 'name');
  assert.match(textOf(moved.state), /new\.geojson \| color=red \| label=name/);
});

test('an edit does not pass to another line on the same file when its own is gone', () => {
  const from = 'geojson: Deep | f.json | where=d > 3\ngeojson: Shallow | f.json | where=d <= 3';
  const { state, skipped } = carried([show('Deep', false)], { from, to: from.split('\n')[1] });

  assert.deepEqual(skipped, ['show']);
  assert.ok(isVisible(state, layer(state, 'Shallow')));
});

test('the site wins the option that both changed, and the others stay', () => {
  const { state, skipped } = carried([set('Shelters', { color: 'blue', label: 'name' })], {
    to: SITE.replace('color=red', 'color=green'),
  });

  assert.deepEqual(optionsOf(state, 'Shelters'), { color: 'green', label: 'name' });
  assert.deepEqual(skipped, ['option']);
});

for (const [kind, step, before, after] of [
  ['remove', retype((text) => text.replace(/^xyz.*\n/m, '')), 'd100/', 'd100-2027/'],
  ['text', retype((text) => text.replace('d100/', 'mine/')), 'opacity=0.6', 'opacity=0.7'],
  ['text', retype((text) => text.replace('title: Flood', 'title: Mine')), ': Flood', ': Storm'],
  ['query', edit('Gauges', (text) => withQuery(text, 'SELECT 1')), 'gauges.csv', 'new.csv'],
  ['add', add('geojson: Tsunami | mine.json'), '# Flood map', 'geojson: Tsunami | t.json'],
  ['basemap', choose('Photo'), '# Flood map', 'base: Relief | r/{z}/{x}/{y}.png'],
  ['move', move('Worst', 'above', 'Shelters'), /(xyz.*\n)(xyz.*\n)/, '$2$1'],
]) {
  test(`the site's "${after}" wins over a ${kind}, which is reported`, () => {
    const to = SITE.replace(before, after);
    const { state, skipped } = carried([step], { to });

    assert.deepEqual(picture(state), picture(new Store(to, BASE).state));
    assert.deepEqual(skipped, [kind]);
  });
}

test('edits that the site has published are neither doubled nor reported', () => {
  const steps = [
    add('geojson: Mine | mine.json'),
    set('Shelters', { color: 'blue' }),
    retype((text) => text.replace(/^xyz.*\n/m, '').replace('parks.geojson', 'p.json')),
  ];
  const to = textOf(carried(steps).edited);
  const { state, skipped } = carried(steps, { to, verbatim: true });

  assert.equal(textOf(state), to);
  assert.deepEqual(skipped, []);
});

test('a value cannot start another line or field', () => {
  const { site, ids } = new Store(SITE, BASE);
  const [real] = JSON.parse(carried([set('Shelters', { label: 'a' })]).json).edits;
  const withValue = (value) => ({ version: 1, edits: [{ ...real, value }] });

  assert.equal(v.is(OverridesSchema, withValue('a\ninfo: x.html')), false);
  assert.equal(v.is(OverridesSchema, { ...withValue('a'), version: 2 }), false);

  const { state, skipped } = layOver(site, withValue('a | off'), ids);
  assert.equal(textOf(state), SITE);
  assert.equal(skipped.length, 1);
});

test('temporary layers are left out, and stay where overrides are laid', () => {
  const store = new Store(SITE, BASE);
  const held = { title: 'Dropped', data: new Blob([]) };

  store.update(changes.withHeld([{ id: 'data-layer-0', text: 'geojson: - | -', held }], 'top'));
  const overrides = overridesOf(store.site, store.state);
  store.update(layOver(store.site, overrides, store.ids).change);

  assert.deepEqual(overrides.edits, []);
  assert.equal(titles(store.state)[0], 'Dropped');
});

test('a choice of terrain follows its line, and ends with it', () => {
  const from = 'terrain: Survey | survey/\nterrain: Lidar | lidar/';
  const sourcesOf = (state) => projectOf(state).terrain.sources;
  const lidar = (state) => withScene({ terrainSource: sourcesOf(state)[1].id })(state);
  const { state } = carried([lidar], { from, to: `title: City\n${from}` });
  const gone = carried([lidar], { from, to: 'title: City\nterrain: Survey | survey/' });

  assert.equal(state.scene.terrainSource, sourcesOf(state)[1].id);
  assert.deepEqual([gone.state.scene, gone.skipped], [{}, ['scene']]);
  assert.equal(carried([withScene({ terrainSource: 'gsi' })]).state.scene.terrainSource, 'gsi');
});
