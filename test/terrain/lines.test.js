import assert from 'node:assert/strict';
import { test } from 'node:test';
import { allUrlsOf } from '../../src/project/model.ts';
import { sceneOf } from '../../src/project/scene.ts';
import { projectOf } from '../../src/project/state.ts';
import { Store } from '../../src/project/store.ts';
import { siteTerrain } from '../../src/project/terrain-line.ts';
import { terrainInUse } from '../../src/project/terrain.ts';

const BASE = 'https://city.example/map/city.kasc';

function read(kasc, { site, scene = {} } = {}) {
  const project = projectOf(new Store(kasc, BASE).state);
  const { source, isOn } = terrainInUse(
    sceneOf({ scene }),
    project.terrain,
    siteTerrain(site, BASE),
  );
  const warnings = project.diagnostics.map(({ severity, message }) => `${severity}: ${message.en}`);

  return { ...source, shown: isOn && source.id, warnings, urls: allUrlsOf(project) };
}

test('a line names a built-in source, or none', () => {
  for (const [kasc, shown] of [
    ['', 'plateau'],
    ['terrain: qgis | generator=online', 'plateau'],
    ['terrain: Re:Earth', 'reearth'],
    ['terrain: 地形 | gsi', 'gsi'],
    ['terrain: none', false],
    ['terrain: off', false],
    ['terrain: qgis | generator=flat', false],
    ['terrain: gsi | off', false],
    ['terrain: gsi | off\nterrain: reearth\nterrain: none', 'reearth'],
  ]) {
    assert.deepEqual([read(kasc).shown, read(kasc).warnings], [shown, []], kasc);
  }
});

test('a mesh is named by its folder, its layer.json or its tiles', () => {
  for (const path of ['hills/', 'hills/layer.json', 'hills/{z}/{x}/{y}.terrain']) {
    const { kind, url, attribution, urls } = read(`terrain: Hills | ${path} | The city`);

    assert.deepEqual(
      [kind, url, attribution],
      ['mesh', 'https://city.example/map/hills/', 'The city'],
    );
    assert.ok(urls.includes(url), 'so that a new origin needs consent');
  }
  assert.equal(
    read('terrain: https://a.example/t/layer.json?key=1').url,
    'https://a.example/t/?key=1',
  );
});

test('a template is of elevation tiles', () => {
  const line = 'terrain: DEM | url=/dem/{z}/{x}/{y}.png | encoding=terrarium | maxZoom=12';
  const { kind, url, encoding, maxZoom } = read(line);

  assert.deepEqual(
    [kind, url, encoding, maxZoom],
    ['tiles', 'https://city.example/dem/{z}/{x}/{y}.png', 'terrarium', 12],
  );
});

test('a form that cannot be used gets a warning, and the default', () => {
  for (const rest of [
    'ion',
    'ion | 3258112',
    'qgis | generator=mesh',
    'DEM | dem.tif',
    'DEM | url=tiles.json',
    'DEM | {z}/{x}/{y}.png | encoding=lerc',
    'DEM | file:///C:/terrain',
  ]) {
    const { shown, warnings } = read(`terrain: ${rest}`, { site: '/own' });

    assert.equal(shown, 'site', rest);
    assert.match(warnings.join(), /^warning: This terrain cannot be used/, rest);
  }
  assert.match(
    read('terrain: qgis | exaggeration=2').warnings.join(),
    /exaggeration= is not applied/,
  );
});

test('the user comes before the project, and the project before the site', () => {
  assert.equal(read('', { site: 'none' }).shown, false);
  assert.equal(read('terrain: gsi', { site: '/own' }).shown, 'gsi');
  assert.equal(read('terrain: none', { scene: { terrainSource: 'reearth' } }).shown, 'reearth');
  assert.equal(read('terrain: gsi', { scene: { terrain: false } }).shown, false);
  assert.equal(read('', { scene: { terrainSource: 'https://other.example/' } }).shown, 'plateau');
});
