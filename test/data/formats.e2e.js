import assert from 'node:assert/strict';
import { test } from 'node:test';
import Encoding from 'encoding-japanese';
import { NO_WEBGL, useMaps } from '../support/map-page.js';
import { zippedShapefileOf } from '../support/writers/shapefile.js';
import { csvOf, geoJsonLinesOf, rowsOf, topoJsonOf } from '../support/writers/text.js';
import { xlsxOf } from '../support/writers/xlsx.js';
import { gpxOf, kmlOf } from '../support/writers/xml.js';
import { zipOf } from '../support/writers/zip.js';
import { assertNear } from './reading.js';
import { collection, feature, point } from './support.js';

const openMap = useMaps(NO_WEBGL);
const hallAt = (...position) => [feature(point(...position), { 施設: '髙橋①ホール' })];
const HALL = hallAt(138.5, 36);
const shiftJis = (text) =>
  Buffer.from(Encoding.convert(Encoding.stringToCode(text), 'SJIS', 'UNICODE'));

const FILES = {
  'a.geojson': { ...collection(hallAt(0, 0)), crs: { properties: { name: 'EPSG:6676' } } },
  'a.geojsonl': geoJsonLinesOf(HALL),
  'a.topojson': topoJsonOf(HALL),
  'a.csv': shiftJis(csvOf(HALL)),
  'a.xlsx': xlsxOf(rowsOf(HALL)),
  'a.zip': zippedShapefileOf(HALL, { cpg: null, encode: shiftJis }),
  'b.zip': zipOf({ 'a.csv': csvOf(HALL) }),
  'a.kml': kmlOf(HALL),
  'a.kmz': zipOf({ 'doc.kml': kmlOf(HALL) }),
  'a.gpx': gpxOf(HALL),
};

const routesOf = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`/city/${name}`, content]));

test('each format is read by the built worker', async (t) => {
  const map = await openMap(t, { routes: routesOf(FILES) });

  for (const name of Object.keys(FILES)) {
    const added = await map.call('addLayer', {
      title: name,
      target: `${map.site.origin}/city/${name}`,
    });
    assert.ok(added.ok, `${name}: ${added.error?.message}`);

    const [{ geometry, properties }] = (await map.call('getLayerGeoJson', { name })).geojson
      .features;
    assertNear(geometry.coordinates, [138.5, 36]);
    assert.equal(properties.施設, '髙橋①ホール', name);
  }
});

test('a bomb or a damaged archive fails alone, with its cause', async (t) => {
  const directoryAt = (zip) => zip.lastIndexOf('PK\x01\x02');
  const bomb = zipOf({ 'a.csv': Buffer.alloc(8_000_000) });
  const damaged = Buffer.from(FILES['a.kmz']);
  bomb.writeUInt32LE(100, directoryAt(bomb) + 24);
  damaged.writeUInt32LE(1, directoryAt(damaged) + 16);

  const map = await openMap(t, {
    kasc: 'base: none\ncsv: Halls | a.csv',
    routes: routesOf({ ...FILES, 'bomb.zip': bomb, 'damaged.kmz': damaged }),
  });
  const failureOf = async (name) =>
    (await map.call('addLayer', { title: name, target: `${map.site.origin}/city/${name}` })).error
      .message;

  assert.match(await failureOf('bomb.zip'), /zip bomb/);
  assert.match(await failureOf('damaged.kmz'), /damaged/);
  assert.equal((await map.call('getLayerGeoJson', { name: 'Halls' })).geojson.features.length, 1);
});
