import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withQuery } from '../../src/project/line-edits.ts';
import { differences, editionOf, sortKept, toKeep } from '../../src/project/overrides-kept.ts';
import { forVisit, layOver, overridesOf } from '../../src/project/overrides.ts';
import { withScene } from '../../src/project/scene.ts';
import { isEdited, isVisible, layersOf, textOf, withOnly } from '../../src/project/state.ts';
import { Store } from '../../src/project/store.ts';
import { add, choose, edit, layer, move, retype, set, show } from './edits.js';

const BASE = 'https://city.example/';
const SITE = `base: Pale | pale/{z}/{x}/{y}.png
base: Photo | photo/{z}/{x}/{y}.png
geojson: Shelters | shelters.geojson
geojson: Parks | parks.geojson
sql: Gauges | SELECT * FROM 'DATA/gauges.csv'
geojson: Wards | wards.geojson | fill_opacity=1 | opacity=0.3
xyz: Relief | relief/{z}/{x}/{y}.png | opacity=0.3
xyz: Flood | flood/{z}/{x}/{y}.png
xyz: Aerial | aerial/{z}/{x}/{y}.png
`;

function edited(steps, store = new Store(SITE, BASE)) {
  for (const step of steps) store.update((state) => step(state, store.ids));

  return store;
}

const keptOf = ({ site, state }, isAuthor = false) => toKeep(site, state, isAuthor);

/** The next visit, after `steps` in this one. */
function next(
  steps,
  { byAuthor = false, isAuthor = byAuthor, to = SITE, mayFetch = () => true } = {},
) {
  const first = edited(steps);
  const edition = editionOf(first.site);
  const stored = [...keptOf(first, byAuthor).values()].map((edit) => ({ edit, edition }));
  const { site, ids } = new Store(to, BASE);
  const { edits, ...rest } = sortKept(site, stored, isAuthor, mayFetch);

  return { site, ...rest, ...layOver(site, { version: 1, edits }, ids) };
}

const HIDING = {
  'switching off': show('Flood', false),
  'a theme': (state) => withOnly(new Set())(state),
  'a filter': set('Shelters', { where: '1 = 0' }),
  'a query': edit('Gauges', (text) => withQuery(text, 'SELECT 1')),
  'a limit': set('Shelters', { limit: '1' }),
  'a legend class': set('Shelters', { legend_off: '["Open"]' }),
  'a scale range': set('Flood', { minscale: '1' }),
  'a zoom range': set('Flood', { minzoom: '20' }),
  'no opacity': set('Flood', { opacity: '0.05' }),
  'no fill': set('Parks', { fill_opacity: '0' }),
  'a transparent colour': set('Shelters', { color: '#ff000000' }),
  white: set('Parks', { color: 'white' }),
  'another style': set('Parks', { style: 'blank.qml' }),
  'opaque tiles above': set('Relief', { opacity: '1' }),
  'an opaque fill above': set('Wards', { opacity: '1' }),
  'an extrusion': set('Wards', { extrude: '500' }),
  'tiles moved above': move('Aerial', 'above', 'Flood'),
  'moving under tiles': move('Relief', 'below', 'Aerial'),
  removal: retype((text) => text.replace(/^xyz: Flood.*\n/m, '')),
  'another URL': retype((text) => text.replace('flood/', 'blank/')),
  'a default style': retype((text) => `default_style: point | opacity=0\n${text}`),
  'a clip': withScene({ clip: { type: 'h', latitude: 35, longitude: 138, height: 9000 } }),
  'transparent ground': withScene({ transparency: 1 }),
  night: withScene({ time: '2027-01-01T00:00:00+09:00' }),
  'no draping': withScene({ drapeVectors: false }),
  'the transparent basemap': choose('transparent'),
};

test('outside author mode, no way of hiding a layer outlasts the visit', () => {
  for (const [name, step] of Object.entries(HIDING)) {
    for (const [byAuthor, isAuthor] of [
      [false, false],
      [true, false],
      [false, true],
      [true, true],
    ]) {
      const { site, state } = next([step], { byAuthor, isAuthor });

      assert.equal(isEdited(site, state), byAuthor && isAuthor, name);
    }
  }
});

test('what hides nothing does last', () => {
  const steps = [
    set('Shelters', { color: '#008000', label: 'name', cluster: 'on' }),
    set('Parks', { color_by: 'kind', opacity: '0.9' }),
    set('Flood', { opacity: '0.4' }),
    set('Aerial', { opacity: '1' }),
    move('Parks', 'above', 'Shelters'),
    add('geojson: Mine | mine.geojson | where=a = 1'),
    show('Mine', false),
    choose('Photo'),
    withScene({ terrain: false, shadows: true }),
  ];
  const { site, state } = next(steps);

  assert.deepEqual(overridesOf(site, state), overridesOf(site, edited(steps).state));
});

test("an added layer comes back under the site's, or switched off where that would not help", () => {
  const { state } = next([
    add('xyz: Cover | cover/{z}/{x}/{y}.png'),
    move('Cover', 'above', 'Flood'),
    add('geojson: Paint | paint.geojson | fill_opacity=1'),
  ]);
  const titles = layersOf(state).map(({ title }) => title);

  assert.ok(titles.indexOf('Cover') > titles.indexOf('Aerial'));
  assert.ok(isVisible(state, layer(state, 'Cover')));
  assert.ok(!isVisible(state, layer(state, 'Paint')));
});

test('an added layer that no order puts beneath comes back switched off, however faint', () => {
  const features = SITE.replace(/^xyz.*\n/gm, '');
  const isShown = (line, to) => {
    const first = edited([add(line)], new Store(to, BASE));
    const { state } = layOver(
      first.site,
      { version: 1, edits: [...keptOf(first).values()] },
      first.ids,
    );

    return isVisible(state, layer(state, 'New'));
  };

  assert.deepEqual(
    [
      isShown("sql: New | SELECT * FROM 'a.csv' | fill=#ffffff | fill_opacity=0.8", SITE),
      isShown('geojson: New | own-fills.geojson', SITE),
      isShown('geojson: New | a.geojson', `${features}3dtiles: Depth | tileset.json\n`),
      isShown('geojson: New | a.geojson | extrude=500 | opacity=0.5', features),
      isShown('3dtiles: New | tileset.json', features),
      isShown('geojson: New | a.geojson | fill_opacity=1', features),
    ],
    [false, false, false, false, false, true],
  );
});

test("an author's hiding ends when the site changes that line, and only that line", () => {
  const steps = [show('Flood', false), set('Flood', { opacity: '0' }), show('Parks', false)];
  const to = SITE.replace(/Flood.*/, '$& | updated=2027-01-04');
  const { state, outdated } = next(steps, { byAuthor: true, to });

  assert.equal(textOf(state), to);
  assert.deepEqual(outdated.map(({ kind }) => kind).sort(), ['option', 'show']);
  assert.deepEqual(
    ['Flood', 'Parks'].map((name) => isVisible(state, layer(state, name))),
    [true, false],
  );
});

test('a look that could flatten or fade new data ends when the site changes that line', () => {
  const steps = [
    set('Parks', { color: '#00aa00', own_style: 'off' }),
    set('Shelters', { color_by: 'kind' }),
    set('Flood', { opacity: '0.2' }),
  ];
  const to = SITE.replace('parks.', 'depths.').replace('flood/', 'tsunami/');

  for (const byAuthor of [false, true]) {
    const { state, outdated } = next(steps, { byAuthor, to });

    assert.deepEqual(outdated.map(({ key }) => key).sort(), ['opacity', 'own_style']);
    assert.equal(
      textOf(state),
      to.replace(/depths.*/, '$& | color=#00aa00').replace(/shelters.*/, '$& | color_by=kind'),
    );
  }
});

test("nothing of an author's covers or cuts a layer that the site adds", () => {
  const to = SITE.replace('xyz: Flood', 'xyz: Tsunami | t/{z}/{x}/{y}.png\n$&');
  const ways = ['tiles moved above', 'opaque tiles above', 'a default style', 'a clip', 'night'];

  for (const name of ways) {
    const { site, state, outdated } = next([HIDING[name]], { byAuthor: true, to });

    assert.deepEqual([isEdited(site, state), outdated.length], [false, 1], name);
  }
});

test('a filter that the site has published is not reported as superseded', () => {
  const steps = [set('Parks', { where: 'area > 5' })];
  const { outdated, skipped } = next(steps, { byAuthor: true, to: textOf(edited(steps).state) });

  assert.deepEqual([outdated, skipped], [[], []]);
});

test('a line that names a URL which may not be fetched is left as the site has it', () => {
  const steps = [
    add("sql: Far | SELECT * FROM read_csv('https://far.example/a.csv')"),
    set('Parks', { style: 'https://far.example/a.qml' }),
    retype((text) => `${text}info: https://far.example/\n`),
    set('Shelters', { label: 'name' }),
  ];
  const { state, barred } = next(steps, {
    byAuthor: true,
    mayFetch: (url) => url.startsWith(BASE),
  });

  assert.equal(textOf(state), SITE.replace('shelters.geojson', '$& | label=name'));
  assert.equal(barred.length, 3);
});

test("a link's state is not kept, and the user's edits before and after it are", () => {
  const own = [set('Shelters', { color: '#008000' }), add('geojson: Mine | mine.geojson')];
  const shared = edited([
    set('Parks', { where: 'a = 1' }),
    move('Shelters', 'below', 'Aerial'),
    set('Shelters', { color: '#ff0000' }),
    add('geojson: Theirs | t.geojson'),
  ]);
  const store = edited(own);
  const before = keptOf(store, true);

  store.update(
    forVisit(layOver(store.site, overridesOf(shared.site, shared.state), store.ids).change),
  );
  assert.match(textOf(store.state), /#ff0000/);
  assert.deepEqual(differences(before, keptOf(store, true)), []);

  edited(
    [set('Theirs', { label: 'a' }), set('Parks', { label: 'b' }), add('geojson: Late | l.geojson')],
    store,
  );
  assert.deepEqual(
    differences(before, keptOf(store, true)).map(([, { title, value }]) => [title, value]),
    [
      [undefined, 'geojson: Late | l.geojson'],
      ['Parks', 'b'],
    ],
  );
});
