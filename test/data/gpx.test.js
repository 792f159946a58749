import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gpx } from '../support/writers/xml.js';
import { read } from './reading.js';
import { feature, line, point } from './support.js';

const timed = (n) => `<trkpt lat="${n}" lon="0"><time>2024-04-0${n}</time></trkpt>`;
const WALK = gpx(`
  <metadata><name>Not a feature</name></metadata>
  <wpt lat="35.5" lon="139.75"><ele>12.5</ele><name>007</name>
    <link href="https://example.org/"><text>Site</text></link>
    <extensions><ogr:種別>公園</ogr:種別></extensions></wpt>
  <rte><name>Plan</name><rtept lat="1" lon="2"><name>Start</name></rtept><rtept lat="3" lon="4"/></rte>
  <trk><name>Walk</name>
    <extensions><gpxx:TrackExtension><gpxx:DisplayColor>Red</gpxx:DisplayColor></gpxx:TrackExtension></extensions>
    <trkseg>${timed(1)}${timed(2)}</trkseg><trkseg/><trkseg>${timed(3)}${timed(4)}</trkseg></trk>`);

test('reads waypoints, routes and tracks as three tables', async () => {
  const { features, dataset } = await read('gpx', WALK);

  assert.deepEqual(dataset.tables, ['waypoints', 'routes', 'tracks']);
  assert.deepEqual(features, [
    feature(point(139.75, 35.5, 12.5), {
      ele: 12.5,
      name: '007',
      link: 'https://example.org/',
      種別: '公園',
      layer: 'waypoints',
    }),
    feature(line([2, 1], [4, 3]), { name: 'Plan', layer: 'routes' }),
    feature(
      {
        type: 'MultiLineString',
        coordinates: [
          [
            [0, 1],
            [0, 2],
          ],
          [
            [0, 3],
            [0, 4],
          ],
        ],
      },
      {
        name: 'Walk',
        DisplayColor: 'Red',
        stroke: 'Red',
        begin: '2024-04-01',
        end: '2024-04-04',
        layer: 'tracks',
      },
    ),
  ]);
  assert.deepEqual((await read('gpx', WALK, { table: 'routes' })).rows, [{ name: 'Plan' }]);
});

test('a point without a position and an empty track are reported', async () => {
  const { unplaced } = await read('gpx', gpx('<wpt lat="1" lon="2"/><wpt lat="1" lon=""/><trk/>'));

  assert.deepEqual(unplaced, [
    [2, 'not on the map, because the geometry is not valid'],
    [3, 'not on the map, for lack of a geometry'],
  ]);
});
