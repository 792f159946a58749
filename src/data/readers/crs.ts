import { KasugaiError } from '../../errors.ts';
import type { ToLonLat } from '../geometry/vertices.ts';
import { excerpt, isEmpty, textOf } from '../values.ts';
import { definitionOfCode, WGS_84_CODES } from './crs-codes.ts';
import { definitionOf, type Definition } from './crs-definition.ts';

export type { ToLonLat };

/** WGS 84, and the datums that are within a metre or two of it. Names are without punctuation. */
const WORLD_DATUM =
  /^d?(wgs(19)?84|worldgeodeticsystem1984|grs80|jgd20|japanesegeodeticdatum20|itrf|internationalterrestrial|nad83|northamerican(datum)?1983|etrs|europeanterrestrial|gda|geocentricdatumofaustralia|nzgd2000|newzealandgeodeticdatum2000|sirgas|sistemadereferenciageocentrico|svy21|china2000|korea2000|geocentricdatumofkorea|rgf(19)?93|reseaugeodesiquefrancais1993|sweref99|twd1997|taiwandatum1997)/;
const TOKYO_DATUM = /^d?tokyo(datum)?$/;
/** The library would shift all of North America alike, and puts Belgium 250 m off. */
const MISPLACED_DATUM = /1927|NAD27|Belge/i;
/** It puts the Swiss grids 90 km off, if they are written in WKT 2 or PROJJSON. */
const MISREAD_METHOD = /Hotine Oblique Mercator \(variant/;

export const CONVERT_ADVICE = {
  en: 'If they are in another coordinate system, name it with crs=, such as crs=EPSG:6677.',
  ja: '別の座標系の値であれば、crs=EPSG:6677 のように座標系を指定してください。',
};

function unsupported({ name, code, full }: Definition, datum?: string): KasugaiError {
  const shown = full && code ? `${excerpt(name)} (EPSG:${code})` : excerpt(name);
  const cause = datum
    ? {
        en: `: the shift from its datum "${excerpt(datum)}" is not known`,
        ja: `（測地系「${excerpt(datum)}」からの変換量が不明です）`,
      }
    : { en: '', ja: '' };

  return new KasugaiError('unsupported', {
    en: `The coordinate system ${shown} is not supported${cause.en}. Convert the file to WGS 84 (EPSG:4326), or name the right system with crs=.`,
    ja: `座標系 ${shown} には対応していません${cause.ja}。WGS 84（EPSG:4326）に変換するか、crs= で正しい座標系を指定してください。`,
  });
}

function familyOf({ datum = '', hasShift }: Definition) {
  const name = datum.toLowerCase().replace(/[^a-z\d]/g, '');
  if (hasShift) return undefined;
  if (TOKYO_DATUM.test(name)) return 'tokyo';

  return WORLD_DATUM.test(name) ? 'world' : undefined;
}

function meansWgs84(definition: Definition): boolean {
  const { code = NaN, isGeographic, hasOddAngles } = definition;

  return (
    WGS_84_CODES.includes(code) ||
    (isGeographic === true && !hasOddAngles && familyOf(definition) === 'world')
  );
}

async function resolve(definition: Definition): Promise<ToLonLat | KasugaiError> {
  const { code, full, hasShift, isGeographic, hasOddAngles, datum } = definition;
  const known = code && !hasShift ? definitionOfCode(code) : undefined;
  const source = known ?? full;
  if (!source || (isGeographic && hasOddAngles) || MISREAD_METHOD.test(textOf(source))) {
    return unsupported(definition);
  }
  if (!hasShift && MISPLACED_DATUM.test(datum ?? '')) return unsupported(definition, datum);

  const { transformOf } = await import('./crs-transform.ts');
  const transform = transformOf(source, known ? 'world' : familyOf(definition));
  if (typeof transform === 'function') return transform;

  return unsupported(definition, transform === 'unknownDatum' ? datum : undefined);
}

/** True if no conversion is needed: the definition is absent or means WGS 84. */
export function isWgs84(definition: unknown): boolean {
  return isEmpty(definition) || meansWgs84(definitionOf(definition));
}

/**
 * The conversion from a file's easting and northing; undefined if they are WGS 84 already.
 * The first definition counts. A later one stands in for it only if it could be the same system.
 */
export async function projectionOf(...given: unknown[]): Promise<ToLonLat | undefined> {
  const definitions = given.filter((one) => !isEmpty(one)).map(definitionOf);
  const wanted = definitions[0]?.code;
  let failure: KasugaiError | undefined;

  for (const definition of definitions) {
    if (wanted && definition.code && definition.code !== wanted) continue;
    if (meansWgs84(definition)) return undefined;

    const result = await resolve(definition);
    if (typeof result === 'function') return result;
    // A full definition has the better name.
    if (!failure || definition.full) failure = result;
  }
  if (failure) throw failure;

  return undefined;
}
