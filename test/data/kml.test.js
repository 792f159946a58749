import assert from 'node:assert/strict';
import { test } from 'node:test';
import Encoding from 'encoding-japanese';
import { kml, kmlGeometry, kmlOf } from '../support/writers/xml.js';
import { zipOf } from '../support/writers/zip.js';
import { read } from './reading.js';
import { feature, line, point, polygon, problem, ring } from './support.js';

const readKml = (body, options) => read('kml', kml(body), options);
const placemark = (inside, geometry = point(1, 2)) =>
  `<Placemark>${inside}${kmlGeometry(geometry)}</Placemark>`;
const folder = (name, inside) => `<Folder><name>${name}</name>${inside}</Folder>`;
const [LINE, AREA] = [line([0, 0], [1, 1]), polygon(ring(0, 0, 1, 1))];

test('reads each kind of geometry, plain or zipped', async () => {
  const geometries = [
    point(1, 2, 30),
    LINE,
    polygon(ring(0, 0, 4, 4), ring(1, 1, 2, 2)),
    { type: 'MultiPolygon', coordinates: [[ring(0, 0, 1, 1)], [ring(2, 2, 3, 3)]] },
    { type: 'GeometryCollection', geometries: [point(1, 2), LINE] },
    null,
  ];
  const text = kmlOf(geometries.map((geometry) => feature(geometry)));

  for (const content of [text, zipOf({ 'files/map.KML': text, 'files/icon.png': 'x' })]) {
    const result = await read('kml', content);

    assert.deepEqual(result.geometries, geometries);
    assert.deepEqual(result.unplaced, [[6, 'not on the map, for lack of a geometry']]);
  }
});

test('reads tracks, prefixed elements and loosely spaced coordinates', async () => {
  const track =
    '<gx:Track><when/><gx:coord>0 0 5</gx:coord><gx:coord/><gx:coord>1 1 6</gx:coord></gx:Track>';
  const path = [
    [0, 0, 5],
    [1, 1, 6],
  ];
  const { geometries } = await readKml(`
    <Placemark>${track}</Placemark>
    <Placemark><gx:MultiTrack>${track}${track}</gx:MultiTrack></Placemark>
    <k:Placemark><k:LineString><k:coordinates>\r\n\t0, 0 ,5\r\n\t1 , 1,6 </k:coordinates></k:LineString></k:Placemark>`);

  assert.deepEqual(geometries, [
    line(...path),
    { type: 'MultiLineString', coordinates: [path, path] },
    line(...path),
  ]);
});

test('coordinates that are not positions are reported, never read as 0', async () => {
  const lines = ['1,2 3,', '1,2 x,y', '1,2,0,3,4,0', '1 2', '1,2 3,400', '1,2 3,4'].map(
    (text) => `<Placemark><LineString><coordinates>${text}</coordinates></LineString></Placemark>`,
  );

  assert.deepEqual(
    (await readKml(lines.join(''))).unplaced.map(([place]) => place),
    [1, 2, 3, 4, 5],
  );
  await assert.rejects(
    readKml(placemark('', point(35, 139))),
    problem('invalidData', /wrong way round/),
  );
});

test('reads names, descriptions, times and extended data, typed by its schema', async () => {
  const types = { code: 'string', n: 'int', big: 'int', open: 'bool' };
  const values = { code: '007', n: '12', big: '9007199254740993', open: '1' };
  const each = (record, write) => Object.entries(record).map(write).join('');
  const { rows } = await readKml(
    `<Schema id="s">${each(types, ([name, type]) => `<SimpleField name="${name}" type="${type}"/>`)}</Schema>` +
      placemark(`<name>&#x20BB7;野家 &amp; Co</name><description><![CDATA[<b>A</b> &amp; B]]></description>
        <TimeSpan><begin>2024-04</begin></TimeSpan>
        <ExtendedData><Data name="a>b"><value>1</value></Data><Data name="a>b"><value>2</value></Data><x:定員>30</x:定員>
        <SchemaData schemaUrl="#s">${each(values, ([name, value]) => `<SimpleData name="${name}">${value}</SimpleData>`)}</SchemaData></ExtendedData>`),
  );

  assert.deepEqual(rows, [
    {
      Name: '𠮷野家 & Co',
      description: '<b>A</b> &amp; B',
      begin: '2024-04',
      'a>b': '1\n2',
      定員: '30',
      ...values,
      n: 12,
      open: true,
    },
  ]);
});

test('styles become simplestyle, through maps, overrides and later definitions', async () => {
  const url = '<styleUrl>#map</styleUrl>';
  const { rows, warnings } = await readKml(`
    ${placemark(url)}${placemark(url, LINE)}${placemark(url, AREA)}
    ${placemark(`${url}<Style><PolyStyle><fill>0</fill><outline>0</outline></PolyStyle></Style>`, AREA)}
    <StyleMap id="map">
      <Pair><key>highlight</key><styleUrl>#other</styleUrl></Pair>
      <Pair><key>normal</key><styleUrl>#plain</styleUrl></Pair>
    </StyleMap>
    <gx:CascadingStyle kml:id="plain"><Style>
      <IconStyle><color>ff0000FF</color></IconStyle>
      <LineStyle><color>ffcc8811</color><width>3</width></LineStyle>
      <PolyStyle><color>8000ff00</color></PolyStyle>
    </Style></gx:CascadingStyle>`);
  const stroke = { stroke: '#1188cc', 'stroke-opacity': 1, 'stroke-width': 3 };

  assert.deepEqual(warnings, []);
  assert.deepEqual(rows, [
    { 'marker-color': '#ff0000' },
    stroke,
    { ...stroke, fill: '#00ff00', 'fill-opacity': 0.5 },
    { 'stroke-opacity': 0, fill: '#00ff00', 'fill-opacity': 0 },
  ]);
});

test('folders are tables', async () => {
  const body = folder(
    'City',
    folder('Halls', placemark('<name>A</name>')) + folder('Parks', placemark('<name>B</name>')),
  );
  const all = await readKml(body);

  assert.deepEqual(all.rows, [
    { Name: 'A', layer: 'Halls' },
    { Name: 'B', layer: 'Parks' },
  ]);
  assert.deepEqual(all.dataset.tables, ['Halls', 'Parks']);
  assert.deepEqual((await readKml(body, { table: 'parks' })).rows, [{ Name: 'B' }]);
  assert.deepEqual((await readKml(body, { table: 'City' })).rows, all.rows);
  await assert.rejects(readKml(body, { table: 'Park' }), problem('notFound', /"Parks"/));
});

test('what is not drawn is a warning, but a link within a KMZ is followed', async () => {
  const link = (href) => `<NetworkLink><Link><href>${href}</href></Link></NetworkLink>`;
  const { geometries, warnings } = await read(
    'kml',
    zipOf({
      'doc.kml': kml(
        `<GroundOverlay/><GroundOverlay/>${link('a.kml')}${link('https://example.org/b.kml')}`,
      ),
      'a.kml': kml(`<StyleMap id="loop"><Pair><styleUrl>#loop</styleUrl></Pair></StyleMap>
        ${placemark('<Style><IconStyle><Icon><href>a.png</href></Icon></IconStyle></Style>')}
        ${placemark('<styleUrl>#loop</styleUrl>')}`),
    }),
  );

  assert.equal(geometries.length, 2);
  assert.deepEqual(
    warnings.map((warning) => /^Not drawn.*\((.*)\)/.exec(warning)[1]),
    ['GroundOverlay, 2', 'NetworkLink, 1', 'Icon, 1', 'styleUrl, 1'],
  );
});

test('reads the encoding that the file declares, and refuses one that it is not in', async () => {
  const text = kml(placemark('<name>避難所</name>'));
  const shiftJis = (xml) =>
    Buffer.from(Encoding.convert(Encoding.stringToCode(xml), 'SJIS', 'UNICODE'));

  for (const content of [
    `\uFEFF${text}`,
    shiftJis(text.replace('UTF-8', 'Shift_JIS')),
    Buffer.from(`\uFEFF${text.replace('UTF-8', 'UTF-16')}`, 'utf16le'),
  ]) {
    assert.deepEqual((await read('kml', content)).rows, [{ Name: '避難所' }]);
  }
  await assert.rejects(read('kml', shiftJis(text)), problem('invalidData', /not UTF-8/));
});

test('other XML, and a ZIP with no KML, are refused', async () => {
  await assert.rejects(
    read('kml', '<rss></rss>'),
    problem('invalidData', /not a KML file \(<rss>\)/),
  );
  await assert.rejects(read('kml', zipOf({ 'a.txt': 'x' })), problem('invalidData', /not a KMZ/));
});
