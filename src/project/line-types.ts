/** The vocabulary of `.kasc`, by what this version does with each line type. */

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

export function isLayerType(type: string): boolean {
  return VECTOR_FORMATS.has(type) || TILE_TYPES.has(type) || UNSUPPORTED_LAYER_TYPES.has(type);
}
