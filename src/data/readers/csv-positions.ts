import { wrapLongitude } from '../../ellipsoid.ts';
import { KasugaiError } from '../../errors.ts';
import { bboxOf, HALF_TURN, POLE, TURN } from '../geometry/antimeridian.ts';
import { ShapesBuilder } from '../geometry/builder.ts';
import type { Shapes } from '../geometry/shapes.ts';
import { excerpt } from '../values.ts';
import { CONVERT_ADVICE } from './crs.ts';
import type { Header } from './csv-header.ts';
import { parseDegrees } from './degrees.ts';
import type { Findings } from './findings.ts';

/** A point is a stray if it is this many degrees from the middle while most others are near it. */
const STRAY_DEGREES = 20;
const NEAR_DEGREES = 5;
const NEAR_SHARE = 0.9;
const MEDIAN_SAMPLE = 101;

const TOTAL = /^\s*((grand |sub)?totals?|sum|合\s*計|総\s*計|小\s*計|計)\s*[:：]?\s*$/i;

const REASONS = {
  total: { en: 'not on the map, being a row of totals', ja: '合計の行のため表示していません' },
  beyond: {
    en: 'the longitude is beyond 180 and was carried on round the globe',
    ja: '経度が 180 度を超えているため、反対側の半球の位置として表示しました',
  },
  missing: {
    en: 'not on the map, because the latitude or longitude is empty',
    ja: '緯度または経度が空欄のため表示していません',
  },
  unreadable: {
    en: 'not on the map, because the latitude or longitude is not a number',
    ja: '緯度または経度を数値として読めないため表示していません',
  },
  zero: {
    en: 'not on the map, because 0, 0 stands for an unknown position',
    ja: '緯度・経度が 0, 0（位置不明）のため表示していません',
  },
  outOfRange: {
    en: 'not on the map, because the latitude or longitude is out of range',
    ja: '緯度または経度が範囲外のため表示していません',
  },
  swapped: {
    en: 'latitude and longitude were the wrong way round, and were swapped',
    ja: '緯度と経度が逆だったため入れ替えました',
  },
  stray: {
    en: 'shown, but far from all the other rows; check for a typing error',
    ja: 'ほかの行から大きく離れた位置です。入力に誤りがないか確認してください',
  },
};

type Reason = keyof typeof REASONS;

function cellsOf(cells: string[], { lat, lon }: Header): [latitude: string, longitude: string] {
  if (lat !== lon) return [cells[lat]?.trim() ?? '', cells[lon]?.trim() ?? ''];

  const both = (cells[lat] ?? '').normalize('NFKC').replace(/[()[\]]/g, '');
  const pair = both.trim().split(/\s*[,;/、]\s*|\s+/);

  return pair.length === 2 ? [pair[0]!, pair[1]!] : [both, both && '?'];
}

function judge(texts: string[], latitude: number, longitude: number): Reason | undefined {
  if (texts.includes('')) return 'missing';
  if (Number.isNaN(latitude + longitude)) return 'unreadable';
  if (latitude === 0 && longitude === 0) return 'zero';
  if (Math.abs(longitude) > TURN) return 'outOfRange';
  if (Math.abs(latitude) <= POLE) return Math.abs(longitude) > HALF_TURN ? 'beyond' : undefined;

  return Math.abs(latitude) <= HALF_TURN && Math.abs(longitude) <= POLE ? 'swapped' : 'outOfRange';
}

function median(values: Float64Array): number {
  const step = Math.ceil(values.length / MEDIAN_SAMPLE);
  const sample = values.filter((_, index) => index % step === 0).sort();

  return sample[sample.length >> 1]!;
}

/** The features whose position is valid but most likely mistyped. */
function straysOf({ arrays: { longitudes, latitudes, partFeatures } }: Shapes): number[] {
  const [x, y] = [median(longitudes), median(latitudes)];
  const gaps = longitudes.map((longitude, point) =>
    Math.max(Math.abs(wrapLongitude(longitude - x)), Math.abs(latitudes[point]! - y)),
  );
  if (gaps.filter((gap) => gap <= NEAR_DEGREES).length < gaps.length * NEAR_SHARE) return [];

  return [...partFeatures.filter((_, point) => gaps[point]! > STRAY_DEGREES)];
}

/** The box around all points but the strays. Those that remain are never half a world apart. */
function boxWithout(
  strays: Set<number>,
  { arrays: { longitudes, latitudes, partFeatures } }: Shapes,
) {
  const middle = median(longitudes);
  const box = { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };

  for (const [point, feature] of partFeatures.entries()) {
    if (strays.has(feature)) continue;

    const x = middle + wrapLongitude(longitudes[point]! - middle);
    box.minX = Math.min(box.minX, x);
    box.maxX = Math.max(box.maxX, x);
    box.minY = Math.min(box.minY, latitudes[point]!);
    box.maxY = Math.max(box.maxY, latitudes[point]!);
  }

  return bboxOf(box);
}

/** One point per row. `lines` holds each row's line number, for the findings. */
export function placeRows(rows: string[][], lines: number[], header: Header, findings: Findings) {
  const builder = new ShapesBuilder();
  const written = (row: number) => cellsOf(rows[row]!, header).map(excerpt).join(', ');
  let firstOutOfRange: number | undefined;

  for (const [row, cells] of rows.entries()) {
    const texts = cellsOf(cells, header);
    const latitude = parseDegrees(texts[0]);
    const longitude = parseDegrees(texts[1]);
    const reason = TOTAL.test(cells[0]!) ? 'total' : judge(texts, latitude, longitude);

    if (!reason || reason === 'beyond') builder.addPoint(longitude, latitude);
    else if (reason === 'swapped') builder.addPoint(latitude, longitude);
    else builder.addUnplaced();

    if (reason === 'outOfRange') firstOutOfRange ??= row;
    if (reason === 'missing' || reason === 'zero' || reason === 'total')
      findings.note(REASONS[reason], lines[row]!);
    else if (reason) findings.note(REASONS[reason], lines[row]!, written(row));
  }

  const shapes = builder.finish();
  if (shapes.partTotal === 0 && firstOutOfRange !== undefined) {
    const [line, value] = [lines[firstOutOfRange], written(firstOutOfRange)];

    throw new KasugaiError('invalidData', {
      en: `The positions are out of range for latitudes and longitudes (line ${line}: ${value}). ${CONVERT_ADVICE.en}`,
      ja: `座標が緯度・経度の範囲外です（${line} 行目：${value}）。${CONVERT_ADVICE.ja}`,
    });
  }

  const strays = new Set(straysOf(shapes));
  for (const row of strays) findings.note(REASONS.stray, lines[row]!, written(row));

  return { shapes, focus: strays.size > 0 ? boxWithout(strays, shapes) : undefined };
}
