import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import fc from 'fast-check';
import { MAX_DATA_BYTES } from '../../src/limits.ts';
import { DataFile } from '../../src/data/readers/file.ts';
import { readDataset } from '../../src/data/readers/reader.ts';
import { shapefileOf } from '../support/writers/shapefile.js';
import { csvOf, geoJsonLinesOf, rowsOf, topoJsonOf } from '../support/writers/text.js';
import { workbookOf } from '../support/writers/xlsx.js';
import { gpx, gpxOf, kml, kmlOf } from '../support/writers/xml.js';
import { zipOf } from '../support/writers/zip.js';
import { read } from './reading.js';
import { collection, feature, line, point, problem } from './support.js';

const MEGABYTE = 1024 * 1024;
const FEATURES = [1, 2, 3].map((n) => feature(line([n, 0], [n, 1]), { name: `道 ${n}` }));

/** Each zipped format, its members, and the member that holds the features. */
const ZIPPED = [
  ['shp', shapefileOf(FEATURES), 'layer.shp'],
  ['kml', { 'doc.kml': kmlOf(FEATURES) }, 'doc.kml'],
  ['xlsx', workbookOf([{ name: 'a', rows: rowsOf(FEATURES) }]), 'xl/worksheets/sheet1.xml'],
];
const FILES = [
  ['geojson', JSON.stringify(collection(FEATURES))],
  ['geojsonl', geoJsonLinesOf(FEATURES)],
  ['topojson', topoJsonOf(FEATURES)],
  ['csv', csvOf(FEATURES)],
  ['kml', kmlOf(FEATURES)],
  ['gpx', gpxOf(FEATURES)],
  ...ZIPPED.map(([format, members]) => [format, zipOf(members)]),
].map(([format, content]) => [format, Buffer.from(content)]);

/** Overwrites a field of a member's entry in a ZIP file's directory. */
function withField(zip, path, field, value) {
  const copy = Buffer.from(zip);
  copy.writeUInt32LE(value, copy.lastIndexOf(path) - 46 + { flags: 8, crc: 16, size: 24 }[field]);

  return copy;
}

test('a file that is cut short says so', async () => {
  for (const [format, bytes] of FILES) {
    assert.equal((await read(format, bytes)).features.length, FEATURES.length, format);
    for (const end of [bytes.length - 5, bytes.length - 12]) {
      await assert.rejects(
        read(format, bytes.subarray(0, end)),
        problem('invalidData', /cut short/),
      );
    }
  }
});

test('an error page or an empty answer in place of the data says so', async () => {
  for (const [format] of FILES) {
    for (const [content, pattern] of [
      ['\n<!DOCTYPE html><html><title>404</title>', /web page/],
      ['<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>', /server's error/],
      ['', /empty/],
    ]) {
      await assert.rejects(
        read(format, content, { isTable: true }),
        problem('invalidData', pattern),
      );
    }
  }
});

test('a file over the limit is refused before any of it is read', async () => {
  class Huge extends Blob {
    size = MAX_DATA_BYTES + 1;
  }

  for (const [format] of FILES) {
    const file = new DataFile(new Huge(), new AbortController().signal);

    await assert.rejects(readDataset(format, file, {}), problem('tooLarge', /limit of \d+ MB/));
  }
});

test('a zip bomb is refused, whether it declares its size or hides it', async () => {
  for (const [format, members, path] of ZIPPED) {
    const swollen = Buffer.concat([Buffer.from(members[path]), Buffer.alloc(4 * MEGABYTE, ' ')]);
    const zip = zipOf({ ...members, [path]: swollen });

    for (const size of [4000 * MEGABYTE, 100 * MEGABYTE, 100]) {
      await assert.rejects(
        read(format, withField(zip, path, 'size', size)),
        problem('tooLarge', /zip bomb/),
      );
    }
  }
});

test('a ZIP that honestly unpacks past the limit is refused', async () => {
  const noise = randomBytes(3 * MEGABYTE);
  const zip = withField(
    zipOf({ 'doc.kml': noise }, { level: 1 }),
    'doc.kml',
    'size',
    513 * MEGABYTE,
  );

  await assert.rejects(read('kml', zip), problem('tooLarge', /limit of 512 MB/));
});

test('a damaged or locked ZIP says so', async () => {
  for (const [format, members, path] of ZIPPED) {
    const changed = (field) => read(format, withField(zipOf(members), path, field, 1));

    await assert.rejects(changed('crc'), problem('invalidData', /damaged/));
    await assert.rejects(changed('flags'), problem('unsupported', /password/));
  }
});

test('XML entities are never expanded', async () => {
  const [, workbook] = ZIPPED.at(-1);
  const declaring = (xml) =>
    xml.replace(/<(?=\w)/, '<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><');

  for (const [format, content] of [
    ['kml', declaring(kml('<name>&b;</name>'))],
    ['gpx', declaring(gpx('<name>&b;</name>'))],
    ['xlsx', zipOf({ ...workbook, 'xl/sharedStrings.xml': declaring('<sst>&b;</sst>') })],
  ]) {
    await assert.rejects(read(format, content), problem('unsupported', /entities/));
  }
});

test('nesting has a limit', async () => {
  const deep = JSON.stringify(feature(point(1, 2), { a: 0 })).replace(
    '0',
    '['.repeat(1e4) + ']'.repeat(1e4),
  );

  for (const [format, content] of [
    ['geojson', deep],
    ['geojsonl', deep],
    ['topojson', deep],
    ['kml', kml('<Folder>'.repeat(1e4))],
  ]) {
    await assert.rejects(read(format, content), problem('tooLarge', /nested more than 200/));
  }
});

test('a file with a wrong byte is read or refused, and never crashes the reader', async () => {
  const changed = (content, at, byte) =>
    Buffer.from(content).fill(byte, at % content.length, (at % content.length) + 1);
  const outcome = (format, bytes) =>
    read(format, bytes).catch((error) => assert.ok(error.problem, error));

  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.nat()), fc.nat(255), async (at, byte) => {
      for (const [format, bytes] of FILES) await outcome(format, changed(bytes, at, byte));
      for (const [format, members] of ZIPPED) {
        const path = Object.keys(members)[(at % 7) % Object.keys(members).length];

        await outcome(format, zipOf({ ...members, [path]: changed(members[path], at, byte) }));
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
