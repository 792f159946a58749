import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { automatic, readRoute, toGeoJson } from '../../src/fly/route.ts';
import { Flying } from '../../src/fly/flying.ts';
import { Track } from '../../src/fly/track.ts';
import { DEFAULT_SETTINGS } from '../../src/project/fly-settings.ts';
import { allUrlsOf } from '../../src/project/model.ts';
import { projectOf } from '../../src/project/state.ts';
import { Store } from '../../src/project/store.ts';
import { needsSamples, SAMPLES } from '../support/samples.js';

const read = (text) => projectOf(new Store(text, 'https://city.example/map/a.kasc').state);
const line = (...coordinates) => ({ type: 'LineString', coordinates });
const feature = (geometry, properties) => ({ type: 'Feature', geometry, properties });

test('a line has defaults, short options and other names for the trailing view', () => {
  const project = read(`fly_geojson: Plain | a.geojson
    fly_geojson: Levee | DATA/levee.geojson | s=40 | h=80 | p=-90 | l=yes | v=3rd | step=5
    fly_geojson: Mine | route:%E5%A0%A4%E9%98%B2 100% | speed=fast`);
  const [plain, levee, mine] = project.flyLines;

  assert.deepEqual(plain.settings, {
    speed: 30,
    height: 0,
    pitch: -10,
    loop: false,
    view: 'camera',
  });
  assert.deepEqual(levee.settings, {
    speed: 40,
    height: 80,
    pitch: -85,
    loop: true,
    view: 'center',
  });
  assert.deepEqual(mine.target, { stored: '堤防 100%' });
  assert.match(
    project.diagnostics.map(({ message }) => message.en).join(),
    /^speed=fast is ignored[^,]*$/,
  );
  assert.ok(allUrlsOf(project).includes('https://city.example/map/DATA/levee.geojson'));
});

test('lines with one URL collapse to the last, off removes one, and one with no URL is an error', () => {
  const { flyLines, diagnostics } = read(`fly_geojson: A | a.geojson
    fly_geojson: B | b.geojson | off
    fly_geojson: C | ./a.geojson
    fly_geojson: D`);

  assert.deepEqual(
    flyLines.map(({ name }) => name),
    ['C'],
  );
  assert.deepEqual(
    diagnostics.map(({ line, severity }) => [line, severity]),
    [[4, 'error']],
  );
});

test("KASUGAI Canvas's own sample is read", needsSamples, () => {
  const { flyLines, diagnostics } = read(readFileSync(`${SAMPLES}/kasc/fly.kasc`, 'utf8'));

  assert.equal(flyLines[0].target.url, 'https://city.example/map/route.geojson');
  assert.deepEqual(diagnostics, []);
});

test('all lines are joined in order, and only top-level properties count', () => {
  const route = readRoute(
    `\ufeff${JSON.stringify({
      type: 'FeatureCollection',
      properties: { fly: { speed: 55, pitch: 20, view: 'chase', loop: 'maybe', step: 3 } },
      features: [
        feature(line([1, 2], [3, 4, 5]), { heightReference: 'MSL' }),
        feature({ type: 'Point', coordinates: [9, 9] }),
        feature(null),
        feature({ type: 'MultiLineString', coordinates: [[[6, 7]], [[8, 9, null]]] }),
      ],
    })}`,
  );

  assert.deepEqual([...route.vertices], [1, 2, 0, 3, 4, 5, 6, 7, 0, 8, 9, 0]);
  assert.equal(route.isAbsolute, false);
  assert.deepEqual(route.settings, { speed: 55, pitch: 0, view: 'center' });
});

test('an exported route reads back the same', () => {
  const waypoints = [{ label: 'A', latitude: 2, longitude: 1 }];
  const properties = { heightReference: 'MSL', source: 'flyRoute', agl: 50, waypoints };
  const route = readRoute(feature(line([1, 2, 60], [3, 4, 70]), properties));
  const settings = { ...DEFAULT_SETTINGS, height: 12, loop: true };

  assert.equal(route.isAbsolute, true);
  assert.deepEqual(readRoute(JSON.stringify(toGeoJson('A', route, settings))), {
    ...route,
    settings,
  });
});

test('what is no route is refused with its cause', () => {
  for (const [given, cause] of [
    ['<html>', /not valid JSON/],
    ['null', /needs a LineString/],
    [{ type: 'Point', coordinates: [1, 2] }, /needs a LineString/],
    [line([1, 2]), /at least two/],
    [line([138, 35], [35, 138]), /Position 2 .* longitude first/],
    [line([138, 35], ['138', '35']), /Position 2/],
    [{ type: 'LineString', coordinates: new Array(500_001).fill([1, 2]) }, /up to 500000 vertices/],
  ]) {
    assert.throws(() => readRoute(given), cause);
  }
  assert.throws(() => new Track(readRoute(line([1, 2], [1, 2, 50])).vertices), /no length/);
});

test('speed and height go by the length of the route', () => {
  assert.deepEqual(
    [1999, 2000, 20_000, 100_000, 500_000].map(
      (meters) => `${automatic(meters).speed} ${automatic(meters).agl}`,
    ),
    ['80 50', '200 300', '400 800', '1000 3000', '2000 10000'],
  );
});

test('a map that has been removed opens no channel to other tabs', async (t) => {
  const { BroadcastChannel } = globalThis;
  const channel = (globalThis.BroadcastChannel = t.mock.fn());
  const owner = { editsKey: 'key', element: new EventTarget() };
  const flying = new Flying(new EventTarget(), { ground: new EventTarget() }, undefined, owner);

  t.after(() => (globalThis.BroadcastChannel = BroadcastChannel));
  await flying.open(AbortSignal.abort());
  assert.equal(channel.mock.callCount(), 0);
});
