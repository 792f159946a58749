import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import type { Bbox } from '../contract.ts';
import { excerpt } from '../values.ts';
import { lengthOf, type Pair } from './coordinate-cells.ts';
import { areaOfCode } from './crs-codes.ts';
import { definitionOf } from './crs-definition.ts';
import type { ToLonLat } from './crs.ts';

const SAMPLE_ROWS = 1_000;
/** The share of the positions that must lie in a zone for a reading to fit it. */
const FITTING_SHARE = 0.9;
/** Names that say which way the axis runs, or that only GIS programs write. */
const NOT_SURVEYED = /east|point|lon|lng|経度|東経/i;

interface Axes {
  /** With Y as the northing. */
  pair: Pair;
  rowCount: number;
  x: string;
  y: string;
}

function fits(positions: [number, number][], [west, south, east, north]: Bbox): boolean {
  const inside = positions.filter(([x, y]) => x >= west && x <= east && y >= south && y <= north);

  return inside.length >= positions.length * FITTING_SHARE;
}

function undecided(x: string, y: string, system: string, isInside: boolean): KasugaiError {
  const cause = isInside
    ? { en: 'either way the positions lie in', ja: 'の範囲内に収まります' }
    : {
        en: 'either way the positions lie outside',
        ja: 'の範囲外です（系番号も確認してください）',
      };

  return new KasugaiError('ambiguous', {
    en: `"${x}" may run north, as in surveying, or east, as in GIS: ${cause.en} the zone of ${system}. Add lat=${x} and lon=${y} if it runs north, or lon=${x} and lat=${y} if it runs east.`,
    ja: `「${x}」が南北方向（測量の座標）か東西方向（GIS の座標）か判断できません。どちらで読んでも ${system} ${cause.ja}。南北方向なら lat=${x} と lon=${y}、東西方向なら lon=${x} と lat=${y} を指定してください。`,
  });
}

/**
 * Japanese surveyors call the northing X, and GIS programs the easting. The positions decide, if
 * only one reading puts them in the land that the zone is for.
 */
export function settleAxes(axes: Axes, crs: unknown, toLonLat: ToLonLat) {
  const { pair, rowCount } = axes;
  const { name, code } = definitionOf(crs);
  const zone = code ? areaOfCode(code) : undefined;
  const step = Math.ceil(rowCount / SAMPLE_ROWS);
  const sample = Array.from({ length: Math.ceil(rowCount / step) }, (_, at) => pair(at * step))
    .map(([y, x]) => [lengthOf(x), lengthOf(y)] as const)
    .filter(([x, y]) => Number.isFinite(x + y) && (x !== 0 || y !== 0));
  if (!zone || NOT_SURVEYED.test(axes.x) || sample.length === 0) return { pair, warnings: [] };

  const [x, y] = [excerpt(axes.x), excerpt(axes.y)];
  const runsEast = fits(
    sample.map(([x, y]) => toLonLat(x, y)),
    zone.area,
  );
  const runsNorth = fits(
    sample.map(([x, y]) => toLonLat(y, x)),
    zone.area,
  );
  if (!zone.isPlane && (runsEast || !runsNorth)) return { pair, warnings: [] };
  if (runsEast === runsNorth) throw undecided(x, y, name, runsEast);

  const [north, east] = runsNorth ? [x, y] : [y, x];
  const warning: Phrase = {
    en: `"${north}" was read as the northing and "${east}" as the easting: only then do the positions lie in the zone of ${name}.`,
    ja: `${name} の範囲に収まるよう、「${north}」を南北方向、「${east}」を東西方向の座標として読み込みました。`,
  };
  const swapped: Pair = (row) => pair(row).reverse() as ReturnType<Pair>;

  return { pair: runsNorth ? swapped : pair, warnings: [warning] };
}
