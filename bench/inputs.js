/** The files that are drawn, table by table. */
import { inSpatialOrder } from '../test/support/writers/boxes.js';
import { flatGeobufOf } from '../test/support/writers/flatgeobuf.js';
import { geoPackageOf } from '../test/support/writers/geopackage.js';
import { geoParquetOf } from '../test/support/writers/geoparquet.js';
import { zippedShapefileOf } from '../test/support/writers/shapefile.js';
import { csvOf, geoJsonLinesOf, rowsOf, topoJsonOf } from '../test/support/writers/text.js';
import { xlsxOf } from '../test/support/writers/xlsx.js';
import { gpxOf, kmlOf } from '../test/support/writers/xml.js';
import { zipOf } from '../test/support/writers/zip.js';
import { features, polygonsInOrder } from './features.js';

const MILLION = 1_000_000;
const ROWS_PER_GROUP = 10_000;

const geojson = (list, indent) =>
  JSON.stringify({ type: 'FeatureCollection', features: list }, null, indent);

const geoParquet = (list, options) =>
  geoParquetOf(list, { rowGroupSize: ROWS_PER_GROUP, ...options });

const flatGeobuf = (list) => flatGeobufOf(list, { types: { id: 'Int', floors: 'Int' } });

function* flattened(lists) {
  for (const list of lists) yield* list;
}

const asGeoJson = (kind, { indent, ...rest } = {}) => ({
  kind,
  extension: 'geojson',
  content: () => geojson(features({ shape: kind, ...rest }), indent),
  ...rest,
});

/** `same` is the input that holds the same features as GeoJSON, which the peers can read. */
const format = (title, kind, extension, write) => ({
  title,
  kind,
  extension,
  content: () => write(features({ shape: kind })),
  same: `${kind}s`,
});

const FORMATS = {
  geojsonl: format('GeoJSON lines', 'polygon', 'geojsonl', geoJsonLinesOf),
  topojson: format('TopoJSON', 'polygon', 'topojson', topoJsonOf),
  geoparquet: format('GeoParquet, WKB', 'polygon', 'parquet', (list) =>
    geoParquet(inSpatialOrder(list), { isCovered: true }),
  ),
  geoarrow: format('GeoParquet, native', 'polygon', 'parquet', (list) =>
    geoParquet(inSpatialOrder(list), { encoding: 'polygon' }),
  ),
  flatgeobuf: format('FlatGeobuf', 'polygon', 'fgb', (list) => flatGeobuf(inSpatialOrder(list))),
  geopackage: format('GeoPackage', 'polygon', 'gpkg', (list) =>
    geoPackageOf([{ name: 'data', features: list }]),
  ),
  shapefile: format('Shapefile, zipped', 'polygon', 'zip', zippedShapefileOf),
  kml: format('KML', 'polygon', 'kml', kmlOf),
  kmz: format('KMZ', 'polygon', 'kmz', (list) => zipOf({ 'doc.kml': kmlOf(list) })),
  gpx: format('GPX', 'line', 'gpx', gpxOf),
  csv: format('CSV', 'point', 'csv', csvOf),
  xlsx: format('Excel', 'point', 'xlsx', (list) => xlsxOf(rowsOf(list))),
};

/** `base` is the input with a tenth of the features. The file is also drawn from close up. */
const million = (base, write) => ({
  ...FORMATS[base],
  content: () => write(polygonsInOrder(MILLION, ROWS_PER_GROUP)),
  same: undefined,
  count: MILLION,
  base,
});

export const TABLES = {
  main: {
    polygons: asGeoJson('polygon'),
    lines: asGeoJson('line'),
    points: asGeoJson('point'),
  },
  formats: FORMATS,
  million: {
    'geoparquet-million': million('geoparquet', (later) =>
      geoParquet(later.next().value, { isCovered: true, later }),
    ),
    'flatgeobuf-million': million('flatgeobuf', (lists) => flatGeobuf(flattened(lists))),
  },
  /** These check that the speed is not that of the first three alone. */
  kinds: {
    outlined: asGeoJson('polygon', { outline: true }),
    indented: asGeoJson('polygon', { indent: 2 }),
    huge: asGeoJson('polygon', { shape: 'coast', count: 10 }),
    wide: asGeoJson('polygon', { count: 30_000, extraFields: 60 }),
  },
};

export const INPUTS = Object.assign({}, ...Object.values(TABLES));
