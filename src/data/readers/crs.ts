import { KasugaiError } from '../../errors.ts';
import { excerpt, isRecord, textOf } from '../values.ts';

/** WGS 84 itself, and the datums that differ from it by less than a map shows. */
const WGS_84 = /(^|\D)(4326|4979|4269|4612|6668|6697)$|CRS:?84h?$|^WGS ?84$/i;

export const CONVERT_ADVICE = {
  en: 'Convert the file to longitude and latitude in WGS 84 (EPSG:4326).',
  ja: 'WGS 84（EPSG:4326）の経度・緯度に変換してください。',
};

/** Throws unless a legacy GeoJSON `crs` member is absent or means WGS 84. */
export function checkCrs(crs: unknown): void {
  if (crs === undefined || crs === null) return;

  const { name, code, href } = isRecord(crs) && isRecord(crs.properties) ? crs.properties : {};
  const system = textOf(name ?? code ?? href ?? crs).trim();
  if (WGS_84.test(system)) return;

  const epsg = /EPSG.*\D(\d{4,6})$|^(\d{4,6})$/i.exec(system);
  const shown = epsg ? `EPSG:${epsg[1] ?? epsg[2]}` : excerpt(system);

  throw new KasugaiError('unsupported', {
    en: `The coordinate system ${shown} is not supported. ${CONVERT_ADVICE.en}`,
    ja: `座標系 ${shown} には対応していません。${CONVERT_ADVICE.ja}`,
  });
}
