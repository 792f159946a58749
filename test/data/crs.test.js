/** The expected positions are PROJ 9.1's, with EPSG's transformation 15484 for the Tokyo Datum. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { projectionOf } from '../../src/data/readers/crs.ts';
import { WGS_84_PRJ } from '../support/writers/shapefile.js';
import { assertNear } from './reading.js';
import { problem } from './support.js';

const IN_ZONE = [-23456, 54321];
/** Where that position is in zones I to XIX: on JGD2000 and JGD2011, then on the Tokyo Datum. */
const ZONES = [
  [129.24758005, 33.48957259, 129.24531601, 33.49287638],
  [130.74758005, 33.48957259, 130.74518001, 33.49290424],
  [131.90486505, 36.48930089, 131.90226799, 36.49230803],
  [133.24758005, 33.48957259, 133.244957, 33.4929543],
  [134.07153171, 36.48930089, 134.0687359, 36.49235642],
  [135.73819838, 36.48930089, 135.73525236, 36.49239608],
  [136.90486505, 36.48930089, 136.90181533, 36.49242509],
  [138.23819838, 36.48930089, 138.2350317, 36.49245947],
  [139.57153171, 36.48930089, 139.56824976, 36.49249514],
  [140.55664237, 40.48892273, 140.55308475, 40.49168162],
  [139.95509398, 44.48853119, 139.9513596, 44.49078677],
  [141.95509398, 44.48853119, 141.95116945, 44.4908532],
  [143.95509398, 44.48853119, 143.95098404, 44.49092291],
  [141.76470774, 26.49015329, 141.76159157, 26.49445146],
  [127.26470774, 26.49015329, 127.26276737, 26.49419611],
  [123.76470774, 26.49015329, 123.76307247, 26.49415295],
  [130.76470774, 26.49015329, 130.7624694, 26.49424667],
  [135.77512934, 20.49057545, 135.77259663, 20.49532438],
  [153.76470774, 26.49015329, 153.76076435, 26.49474694],
];
const OTHERS = [
  [3857, [15556463, 4257424], [139.7460848, 35.68543796]],
  [32654, [388000, 3950000], [139.762213, 35.6875509]],
  [32756, [334000, 6252000], [151.20551469, -33.8592617]],
  [3100, [388000, 3950000], [139.762213, 35.6875509]],
  [6690, [680000, 3900000], [136.97791056, 35.22691434]],
  [3095, [388000, 3950000], [139.75877653, 35.69432878]],
  [25832, [500000, 5700000], [9.0, 51.45118221]],
  [26918, [585000, 4511000], [-73.99318645, 40.74556081]],
  [4301, [139.75, 35.5], [139.74677475, 35.50325877]],
  [4301, [127.68, 26.21], [127.67805643, 26.21402794]],
];

const converted = async (crs, position) => (await projectionOf(crs))(...position);

const GRS_80 = 'SPHEROID["GRS_1980",6378137.0,298.257222101]';
const BESSEL = 'SPHEROID["Bessel_1841",6377397.155,299.1528128]';

/** These two write a .prj as ArcGIS does, with no EPSG code and no datum shift. */
const geographic = (datum, spheroid) =>
  `GEOGCS["GCS_${datum}",DATUM["D_${datum}",${spheroid}],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]`;

function projected(base, method, parameters, unit = '"Meter",1.0') {
  const list = Object.entries(parameters).map(([name, value]) => `PARAMETER["${name}",${value}]`);

  return `PROJCS["Local grid",${base},PROJECTION["${method}"],${list},UNIT[${unit}]]`;
}

const zoneNine = (base) =>
  projected(base, 'Transverse_Mercator', {
    False_Easting: 0,
    False_Northing: 0,
    Central_Meridian: 139.833333333333,
    Scale_Factor: 0.9999,
    Latitude_Of_Origin: 36,
  });

test('all 19 plane rectangular zones, on each of the three datums', async () => {
  assert.equal(ZONES.length, 19);
  for (const [zone, expected] of ZONES.entries()) {
    assertNear(await converted(`EPSG:${2443 + zone}`, IN_ZONE), expected.slice(0, 2));
    assertNear(await converted(`EPSG:${6669 + zone}`, IN_ZONE), expected.slice(0, 2));
    assertNear(await converted(`EPSG:${30161 + zone}`, IN_ZONE), expected.slice(2));
  }
});

test('Web Mercator, UTM, and degrees on the Tokyo Datum', async () => {
  for (const [code, position, expected] of OTHERS)
    assertNear(await converted(code, position), expected);
});

test('a code counts however it is written', async () => {
  for (const crs of [
    '6677',
    'epsg:6677',
    'ＥＰＳＧ：６６７７',
    'EPSG:6677+6695',
    'urn:ogc:def:crs:EPSG:6.6:6677',
    'http://www.opengis.net/def/crs/EPSG/0/6677',
    { type: 'EPSG', properties: { code: 6677 } },
    { type: 'ProjectedCRS', name: 'IX', id: { authority: 'EPSG', code: 6677 } },
  ]) {
    assertNear(await converted(crs, IN_ZONE), ZONES[8].slice(0, 2));
  }
});

test('reads the .prj files of ArcGIS, and shifts the Tokyo Datum though they do not', async () => {
  const mercator = projected(WGS_84_PRJ, 'Mercator_Auxiliary_Sphere', {
    False_Easting: 0,
    False_Northing: 0,
    Central_Meridian: 0,
    Standard_Parallel_1: 0,
    Auxiliary_Sphere_Type: 0,
  });
  const utm = projected(WGS_84_PRJ, 'Transverse_Mercator', {
    False_Easting: 500000,
    False_Northing: 0,
    Central_Meridian: 141,
    Scale_Factor: 0.9996,
    Latitude_Of_Origin: 0,
  });
  const inFeet = projected(
    geographic('North_American_1983', GRS_80),
    'Lambert_Conformal_Conic',
    {
      False_Easting: 984250,
      False_Northing: 0,
      Central_Meridian: -74,
      Standard_Parallel_1: 41.0333333333333,
      Standard_Parallel_2: 40.6666666666667,
      Latitude_Of_Origin: 40.1666666666667,
    },
    '"Foot_US",0.304800609601219',
  );

  for (const [prj, position, expected] of [
    [zoneNine(geographic('JGD_2000', GRS_80)), IN_ZONE, ZONES[8].slice(0, 2)],
    [`${zoneNine(geographic('JGD_2011', GRS_80))}\r\n\0`, IN_ZONE, ZONES[8].slice(0, 2)],
    [zoneNine(geographic('Tokyo', BESSEL)), IN_ZONE, ZONES[8].slice(2)],
    [geographic('Tokyo', BESSEL), ...OTHERS[8].slice(1)],
    [mercator, ...OTHERS[0].slice(1)],
    [utm, ...OTHERS[1].slice(1)],
    [inFeet, [987000, 212000], [-73.99007503, 40.74856713]],
  ]) {
    assertNear(await converted(prj, position), expected);
  }
});

test('degrees on a datum that is as good as WGS 84 need no conversion', async () => {
  for (const crs of [
    undefined,
    'OGC:CRS84',
    4612,
    6668,
    WGS_84_PRJ,
    geographic('JGD_2011', GRS_80),
  ]) {
    assert.equal(await projectionOf(crs), undefined);
  }
});

test('an unknown system, method or datum is an error that names it', async () => {
  for (const [crs, pattern] of [
    ['EPSG:27700', /EPSG:27700/],
    ['Mars 2000', /Mars 2000/],
    ['LOCAL_CS["Site plan",UNIT["Meter",1.0]]', /Site plan/],
    [projected(WGS_84_PRJ, 'Dymaxion', { False_Easting: 0 }), /Local grid/],
    [zoneNine(geographic('Old_Survey', BESSEL)), /Local grid.*"D_Old_Survey"/],
    [geographic('North_American_1927', BESSEL), /North_American_1927/],
    [zoneNine(geographic('Belge_1972', BESSEL)), /Belge_1972/],
    ['+proj=longlat +ellps=bessel', /bessel/],
  ]) {
    await assert.rejects(projectionOf(crs), problem('unsupported', pattern));
  }
});
