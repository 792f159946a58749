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

const MILLION = 1_000_000;
const ROWS_PER_GROUP = 10_000;

const geojson = (list, indent) =>
  JSON.stringify({ type: 'FeatureCollection', features: list }, null, indent);

const geoParquet = (list, options) =>
  geoParquetOf(inSpatialOrder(list), { rowGroupSize: ROWS_PER_GROUP, ...options });

const asGeoJson = (kind, rest) => ({ kind, extension: 'geojson', write: geojson, ...rest });

/** `same` is the input that holds the same features as GeoJSON, which the peers can read. */
const format = (title, kind, extension, write) => ({
  title,
  kind,
  extension,
  write,
  same: `${kind}s`,
});

const FORMATS = {
  geojsonl: format('GeoJSON lines', 'polygon', 'geojsonl', geoJsonLinesOf),
  topojson: format('TopoJSON', 'polygon', 'topojson', topoJsonOf),
  geoparquet: format('GeoParquet, WKB', 'polygon', 'parquet', (list) =>
    geoParquet(list, { isCovered: true }),
  ),
  geoarrow: format('GeoParquet, native', 'polygon', 'parquet', (list) =>
    geoParquet(list, { encoding: 'polygon' }),
  ),
  flatgeobuf: format('FlatGeobuf', 'polygon', 'fgb', (list) =>
    flatGeobufOf(inSpatialOrder(list), { types: { id: 'Int', floors: 'Int' } }),
  ),
  geopackage: format('GeoPackage', 'polygon', 'gpkg', (features) =>
    geoPackageOf([{ name: 'data', features }]),
  ),
  shapefile: format('Shapefile, zipped', 'polygon', 'zip', zippedShapefileOf),
  kml: format('KML', 'polygon', 'kml', kmlOf),
  kmz: format('KMZ', 'polygon', 'kmz', (list) => zipOf({ 'doc.kml': kmlOf(list) })),
  gpx: format('GPX', 'line', 'gpx', gpxOf),
  csv: format('CSV', 'point', 'csv', csvOf),
  xlsx: format('Excel', 'point', 'xlsx', (list) => xlsxOf(rowsOf(list))),
};

/** `base` is the input with a tenth of the features. The file is also drawn from close up. */
const million = (base) => ({ ...FORMATS[base], same: undefined, base, made: { count: MILLION } });

/** An input's features are of its `kind`, unless `made` says otherwise. */
export const TABLES = {
  main: {
    polygons: asGeoJson('polygon'),
    lines: asGeoJson('line'),
    points: asGeoJson('point'),
  },
  formats: FORMATS,
  million: {
    'geoparquet-million': million('geoparquet'),
    'flatgeobuf-million': million('flatgeobuf'),
  },
  /** These check that the speed is not that of the first three alone. */
  kinds: {
    outlined: asGeoJson('polygon', { outline: true }),
    indented: asGeoJson('polygon', { write: (list) => geojson(list, 2) }),
    huge: asGeoJson('polygon', { made: { shape: 'coast', count: 10 } }),
    wide: asGeoJson('polygon', { made: { count: 30_000, extraFields: 60 } }),
  },
};

export const INPUTS = Object.assign({}, ...Object.values(TABLES));
