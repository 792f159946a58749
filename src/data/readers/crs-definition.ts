import { isRecord, recordOf, textOf } from '../values.ts';

/** What can be told of a coordinate system without a projection library. */
export interface Definition {
  name: string;
  code?: number;
  /** WKT, PROJJSON or a PROJ string. Missing if the system is only named. */
  full?: string | object;
  datum?: string;
  isGeographic?: boolean;
  /** Angles are in grads or radians, or do not count from Greenwich. */
  hasOddAngles?: boolean;
  /** It states its own way to WGS 84. */
  hasShift?: boolean;
}

export const WGS_84 = 4326;
const WGS_84_NAME = /CRS:?84h?$|^WGS ?(19)?84$/i;
/** `6676`, `EPSG:6677+6695`, `urn:ogc:def:crs:EPSG:6.6:4326`, `…/def/crs/EPSG/0/6676`, `epsg.xml#4326`. */
const CODE =
  /^(?:.*?(?:EPSG|ESRI)(?:\.xml|\.io)?(?:[:/][\d.]*(?=[:/]\d))?[:/#\s]*)?(\d{4,6})(?:$|[+,/])/i;
const MAX_NAME_LENGTH = 200;

const WKT = /^[A-Z_]+\s*[[(]\s*(?:[A-Z_]+\s*[[(]\s*)*"([^"]*)"/i;
const WKT_CODE = /(?:AUTHORITY|ID)\s*\[\s*"EPSG"\s*,\s*"?(\d+)"?\s*\]\s*\]$/i;
const WKT_DATUM = /\b(?:DATUM|ENSEMBLE)\s*[[(]\s*"([^"]*)"/i;
const WKT_SHIFT = /BOUNDCRS|TOWGS84\s*\[[^\]]*[1-9]/i;
const ODD_ANGLES = /"(grads?|gon|radian)"|PRIMEM\s*\[\s*"(?!Greenwich|Reference)/i;

function ofWkt(text: string, name: string): Definition {
  const code = WKT_CODE.exec(text)?.[1];

  return {
    name,
    code: code ? Number(code) : undefined,
    full: text,
    datum: WKT_DATUM.exec(text)?.[1],
    isGeographic: /GEOG(CS|CRS)|GEODCRS/i.test(text) && !/PROJ(CS|CRS)|Cartesian/i.test(text),
    hasOddAngles: ODD_ANGLES.test(text),
    hasShift: WKT_SHIFT.test(text),
  };
}

function ofProjJson(json: Record<string, unknown>): Definition {
  const whole = recordOf(Array.isArray(json.components) ? json.components[0] : json);
  const system = recordOf(whole.source_crs ?? whole);
  const base = recordOf(system.base_crs ?? system);
  const datum = recordOf(base.datum ?? base.datum_ensemble);
  const { authority, code } = recordOf(system.id);
  const isWgs84 = WGS_84_NAME.test(`${textOf(authority)}:${textOf(code)}`);

  return {
    name: textOf(system.name ?? json),
    code: isWgs84 ? WGS_84 : authority === 'EPSG' ? Number(code) : undefined,
    full: json,
    datum: textOf(datum.name),
    isGeographic: system.type === 'GeographicCRS',
    hasOddAngles: 'prime_meridian' in datum || ODD_ANGLES.test(textOf(base.coordinate_system)),
    hasShift: 'transformation' in whole,
  };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads a code, a name, a URN or URL, WKT, PROJJSON, or the `crs` member of old GeoJSON. */
export function definitionOf(given: unknown): Definition {
  if (isRecord(given)) {
    const { name, code, href } = recordOf(given.properties);
    const named = name ?? code ?? href;

    return named === undefined ? ofProjJson(given) : definitionOf(textOf(named));
  }

  const text = textOf(given).replaceAll('\0', '').trim();
  const json = text.startsWith('{') && parsed(text);
  if (isRecord(json)) return ofProjJson(json);

  const wktName = WKT.exec(text)?.[1];
  if (wktName !== undefined) return ofWkt(text, wktName);
  if (text.startsWith('+')) {
    // Web Mercator says with the null grid that its sphere stands for WGS 84.
    const datum = text.includes('=@null') ? 'WGS84' : /\+ellps=(WGS84|GRS80)/.exec(text)?.[1];

    return { name: text, full: text.includes('+pm=') ? undefined : text, datum };
  }

  const name = text.slice(0, MAX_NAME_LENGTH).normalize('NFKC');
  const code = WGS_84_NAME.test(name) ? WGS_84 : Number(CODE.exec(name)?.[1]);

  return code ? { name: `EPSG:${code}`, code } : { name };
}
