/** The vocabulary of `.kasc`, by what this version does with each line type. */
import { closest, distance } from 'fastest-levenshtein';

const words = (list: string) => new Set(list.split(/\s+/));

export const VECTOR_FORMATS = new Map<string, 'geojson' | 'csv'>([
  ['geojson', 'geojson'],
  ['layer', 'geojson'],
  ['csv', 'csv'],
  ['tsv', 'csv'],
]);

export const TILE_TYPES = words('xyz tile');

/** Listed as layers, but not drawn. */
export const UNSUPPORTED_LAYER_TYPES = words(`wms wmts 3dtiles geoparquet parquet flatgeobuf fgb
  gpkg geopackage duckdb sql ogrsql kml kmz shp shapefile wfs gpx topojson czml esrijson arcgis
  geojsonl ndjson jsonl geojsonseq fgseq geojson-seq wkt wkb igc polyline gml cms image geotiff cog
  tiff mvt pmtiles model`);

/** Kept in the text, with no effect. */
export const INERT_TYPES = words(`bookmark fly_geojson legend info plugin yahooappid cloud terrain
  scene3d light group legendnode searchtab portal view link html dash form live`);

/** Options that would change what a layer shows, and that this version does not apply. */
export const UNAPPLIED_OPTIONS = words('where limit columns cols style qml minscale maxscale tms');

/** The options that people type by hand. */
const COMMON_OPTIONS = [
  ...words(`label fields attr color fill stroke width size symbol opacity fill_opacity fill-opacity
    stroke_width stroke-width stroke_opacity stroke-opacity minzoom maxzoom height pitch heading`),
];

/** The option that a key was probably meant to be. The vocabulary grows, so most keys get none. */
export function intendedOption(key: string): string | undefined {
  const meant = closest(key, COMMON_OPTIONS);
  const isSwap = [...key].sort().join() === [...meant].sort().join();

  return meant !== key && (isSwap || distance(key, meant) === 1) ? meant : undefined;
}

export function isLayerType(type: string): boolean {
  return VECTOR_FORMATS.has(type) || TILE_TYPES.has(type) || UNSUPPORTED_LAYER_TYPES.has(type);
}
