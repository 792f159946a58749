import { wktToGeoJSON } from 'betterknown';
import type { Geometry } from 'geojson';
import { MalformedGeometry } from '../geometry/vertices.ts';

const TYPE = /(?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION/.source;
const NUMBER = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:E[+-]?\d+)?/.source;

export const WKT_START = new RegExp(
  `^\\s*(SRID=\\d+;\\s*)?(${TYPE})\\s*(ZM?|M)?\\s*(\\(|EMPTY)`,
  'i',
);
const POSITION = new RegExp(
  `(?<=[(,] ?)(${NUMBER} ${NUMBER})( ${NUMBER})?( ${NUMBER})? ?(?=[,)])`,
  'g',
);
const TAG = new RegExp(`(${TYPE}) ?(?:ZM?|M)?(?= ?(?:\\(|EMPTY))`, 'g');
const ONLY_STRUCTURE = new RegExp(`^(?:${TYPE}|EMPTY|[ (),#])*$`);

/** Whether the bracket that opens first is the one that closes last. */
function isOneGeometry(skeleton: string): boolean {
  let depth = 0;

  for (let at = 0; at < skeleton.length; at++) {
    if (skeleton[at] === '(') depth++;
    else if (skeleton[at] === ')' && --depth === 0) return at === skeleton.length - 1;
  }

  return skeleton.endsWith('EMPTY');
}

/**
 * Reads WKT or EWKT, leaving out measures and the SRID. Null for an empty geometry.
 *
 * The library takes `1,5 2,5` for numbers, ignores what follows a geometry, and wants heights to be
 * announced, which PostGIS does not do. So it is given only text that is checked and made regular.
 */
export function geometryOfWkt(wkt: string): Geometry | null {
  const text = wkt
    .toUpperCase()
    .replace(/\s+/g, ' ')
    .replace(/^ ?(SRID=\d+; ?)?| $/g, '');
  const isMeasured = /^[A-Z]+ ?M ?\(/.test(text);
  const untagged = text.replace(TAG, '$1');
  const skeleton = untagged.replace(POSITION, '#');
  if (!ONLY_STRUCTURE.test(skeleton) || !isOneGeometry(skeleton)) throw new MalformedGeometry();

  const hasHeights = !isMeasured && untagged.matchAll(POSITION).next().value?.[2] !== undefined;
  const regular = untagged
    .replace(POSITION, (_, plane: string, height = ' NaN') => (hasHeights ? plane + height : plane))
    .replace(TAG, hasHeights ? '$1 Z' : '$1');

  try {
    return wktToGeoJSON(regular);
  } catch {
    throw new MalformedGeometry();
  }
}
