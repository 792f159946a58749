import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readBookmarks } from '../../../src/elements/map/project-bookmarks.ts';
import { parseProjectList } from '../../../src/elements/map/project-list.ts';
import { projectOf } from '../../../src/project/state.ts';
import { Store } from '../../../src/project/store.ts';

const LIST = 'https://city.example/projects/projects.json';
const listed = (entries) =>
  parseProjectList(JSON.stringify(entries), LIST).map(({ id, url }) => [
    id,
    decodeURIComponent(url.replace('https://city.example/projects/', '')),
  ]);

test('a list names folders by id, or files by dir and kasc', () => {
  assert.deepEqual(
    listed([
      { id: 'flood', title: 'Flood' },
      { id: 2026 },
      { id: 'far', dir: 'C:\\maps', kasc: 'far.kasc', external: true },
      { dir: '洪水 #1', kasc: 'main.kasc' },
      { dir: '洪水 #1', kasc: 'max.kasc' },
      { dir: '.', kasc: 'top.kasc' },
    ]),
    [
      ['flood', 'flood/kasugai_canvas.kasc'],
      ['2026', '2026/kasugai_canvas.kasc'],
      ['far', 'far/kasugai_canvas.kasc'],
      ['洪水 #1', '洪水 #1/main.kasc'],
      ['max', '洪水 #1/max.kasc'],
      ['top', 'top.kasc'],
    ],
  );
});

test('a bad entry is left out with a warning, and a bad list is refused', (t) => {
  const warn = t.mock.method(console, 'warn', () => {});

  assert.deepEqual(listed([{ id: '../up' }, { id: '.git' }, null, { id: 'a' }, { id: 'a' }]), [
    ['a', 'a/kasugai_canvas.kasc'],
  ]);
  assert.equal(warn.mock.callCount(), 4);
  assert.deepEqual(parseProjectList(' ', LIST), []);
  assert.throws(() => parseProjectList('{"id": "a"', LIST), /JSON array/);
});

test('a linked file has a title or none, and the later of two lines counts', () => {
  const text = 'legend:a.png\nlegend:凡例|a.png\ninfo: i.html\ninfo: Old | o.html | off\nbookmark:';
  const { files, diagnostics } = projectOf(new Store(text, LIST).state);

  assert.deepEqual(
    files.map(({ type, title, url }) => [type, title, url.split('/').at(-1)]),
    [
      ['legend', '凡例', 'a.png'],
      ['info', '', 'i.html'],
    ],
  );
  assert.deepEqual(
    diagnostics.map(({ line }) => line),
    [5],
  );
});

const bookmark = (name, id, [x, y], reach, more = '') =>
  `<bookmark><name>${name}</name><xmin>${x - reach}</xmin><ymin>${y - reach}</ymin>
    <xmax>${x + reach}</xmax><ymax>${y + reach}</ymax><sr_id>${id}</sr_id>${more}</bookmark>`;

function read(text, crs) {
  const url = `data:,${encodeURIComponent(text)}`;

  return readBookmarks({ title: 'Marks', url, crs }, { url }, { width: 800, height: 600 });
}

const file = (...all) =>
  `<?xml version="1.0"?><!DOCTYPE qgis_bookmarks><qgis_bookmarks>${all.join('')}</qgis_bookmarks>`;
const placeOf = ({ pose }) => [pose.latitude.toFixed(3), pose.longitude.toFixed(3)];
/** The origin of plane zone IX. */
const ORIGIN = ['36.000', '139.833'];

test("bookmarks are placed by QGIS's own numbers for coordinate systems, or by EPSG's", async () => {
  const { presets, problem } = await read(
    file(
      bookmark('WGS 84', 3452, [139.8333, 36], 0.01),
      bookmark('JGD2011', 28357, [139.8333, 36], 0.01),
      bookmark('Mercator', 3857, [15566176, 4300621], 500),
      bookmark('JGD2000 IX', 420, [0, 0], 500),
      bookmark('JGD2011 IX', 28350, [0, 0], 500),
      bookmark('UTM 54', 3138, [394851, 3984578], 500),
      bookmark('By hand', 6677, [0, 0], 500),
    ),
  );

  assert.equal(problem, undefined);
  assert.deepEqual(presets.map(placeOf), Array(7).fill(ORIGIN));
});

test('a bookmark has its group and rotation, and a name of its own', async () => {
  const one = bookmark(
    '港',
    3452,
    [138, 35],
    0.01,
    '<project>焼津</project><rotation>30</rotation>',
  );
  const { presets } = await read(file(one, one));

  assert.deepEqual(
    presets.map(({ name, pose }) => [name, pose.pitch, pose.heading]),
    [
      ['焼津/港', -90, 330],
      ['焼津/港 (2)', -90, 330],
    ],
  );
});

test('a system that cannot be told is named, and crs= mends it', async () => {
  const text = file(bookmark('Own', 100001, [0, 0], 500), bookmark('Good', 3452, [138, 35], 1));
  const { presets, problem } = await read(text);

  assert.deepEqual(
    presets.map(({ name }) => name),
    ['Good'],
  );
  assert.match(problem.en, /"Own".*sr_id 100001.*crs=/);
  assert.deepEqual(placeOf((await read(text, 'EPSG:6677')).presets[0]), ORIGIN);
  await assert.rejects(read('<html><body>Sign in'), /"Marks".*web page/);
  await assert.rejects(read('<qgis></qgis>'), /not a qgis_bookmarks file/);
});
