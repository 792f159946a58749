import { wktToGeoJSON } from 'betterknown';
import type { Geometry, GeometryCollection, Polygon } from 'geojson';
import { MalformedGeometry } from '../geometry/vertices.ts';

const TYPE = /(?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION/.source;
const SRID = /^\s*(?:SRID=\d+;\s*)?/i;
const NUMBER = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:E[+-]?\d+)?/.source;
const TAG = new RegExp(`(${TYPE}) ?(?:ZM?|M)?`, 'g');
const LAST_NUMBER = / [^ (),A-Z][^ (),]*(?=[,)])/g;
/** By the numbers in a position, from two: an item of a list that is no position, list or geometry. */
const STRAY_ITEM = [1, 2, 3].map(
  (more) => new RegExp(`[(,](?!${NUMBER}(?: ${NUMBER}){${more}}[,)]|\\(|${TYPE})`),
);

export const WKT_START = new RegExp(`${SRID.source}(${TYPE})\\s*(ZM?|M)?\\s*(\\(|EMPTY)`, 'i');

/**
 * Plain or extended WKT as betterknown needs it, without measures or an SRID. A third number is a
 * height even if no Z announces it, as PostGIS writes them. The library reads `0,5` and `1x` as
 * numbers, so those are refused here.
 */
function tidied(wkt: string): string {
  const text = wkt
    .replace(SRID, '')
    .trim()
    .toUpperCase()
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/ (?=[(),])|(?<=[(),]) /g, '');
  const size = /\(([^(),A-Z][^(),]*)/.exec(text)?.[1]!.split(' ').length ?? 2;
  if (STRAY_ITEM[size - 2]?.test(text) ?? true) throw new MalformedGeometry();

  const isMeasured = size > 3 || (size === 3 && /[ TGN]M\(/.test(text));
  const tagged = text.replace(TAG, size - Number(isMeasured) > 2 ? '$1 Z' : '$1');

  return isMeasured ? tagged.replace(LAST_NUMBER, '') : tagged;
}

/** Inside a collection, so that the library does not overlook what follows the geometry. */
function parsed(text: string): Geometry | null {
  const { geometries } = wktToGeoJSON(`GEOMETRYCOLLECTION(${text})`) as GeometryCollection;
  if (geometries.length > 1) throw new MalformedGeometry();

  return geometries[0] ?? null;
}

/** Null for an empty geometry. Throws if the text is not valid. */
export function geometryOfWkt(wkt: string): Geometry | null {
  const text = tidied(wkt);
  const [, tag, list] = /^MULTI(POLYGON(?: Z)?)\((.*)\)$/.exec(text) ?? [];
  if (!list) return parsed(text);

  // One at a time, because in a MULTIPOLYGON a long coastline overflows the library's stack.
  const polygons = list.split(/(?<=\)\)),/).map((rings) => parsed(tag + rings) as Polygon);

  return { type: 'MultiPolygon', coordinates: polygons.map(({ coordinates }) => coordinates) };
}
