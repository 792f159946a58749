/**
 * Cells of one size in metres. Rows are counted from the equator and columns from a whole meridian,
 * so the grids of two layers in one town coincide. Each row has its own width in degrees.
 */
import geographiclib from 'geographiclib-geodesic';
import { toVector } from '../../../ellipsoid.ts';
import { KasugaiError } from '../../../errors.ts';
import { boxOf, HALF_TURN, POLE } from '../../geometry/antimeridian.ts';
import { clamp, type Box } from '../../geometry/box.ts';
import { ShapesBuilder } from '../../geometry/builder.ts';
import { metersApart } from '../../geometry/geodesic.ts';
import { RADIANS_PER_DEGREE } from '../../geometry/mercator.ts';
import type { Shapes } from '../../geometry/shapes.ts';

export const MAX_CELLS = 250_000;
/** Near a pole. A wider cell would be read as going round the other way. */
const MAX_CELL_DEGREES = 90;
/** Keeps rounding from leaving out what lies on the grid's very edge. */
const MARGIN_CELLS = 1e-6;

const { WGS84 } = geographiclib.Geodesic;

const northing = (latitude: number) =>
  Math.sign(latitude) *
  metersApart(
    { latitude: 0, longitude: 0 },
    { latitude: clamp(latitude, -POLE, POLE), longitude: 0 },
  );

const latitudeAt = (meters: number) =>
  Math.abs(meters) >= northing(POLE)
    ? Math.sign(meters) * POLE
    : WGS84.Direct(0, 0, 0, meters).lat2!;

const metersPerDegree = (latitude: number) =>
  toVector({ latitude, longitude: 0 })[0] * RADIANS_PER_DEGREE;

/** The numbers of the steps of this size that cover a range. */
function stepsOver(from: number, to: number, size: number) {
  const first = Math.floor(from / size - MARGIN_CELLS);

  return { first, count: Math.floor(to / size + MARGIN_CELLS) - first + 1 };
}

function tooMany(box: Box, meters: number): KasugaiError {
  const width = (box.maxX - box.minX) * metersPerDegree(clamp(0, box.minY, box.maxY));
  const height = northing(box.maxY) - northing(box.minY);
  const count = (size: number) => (width / size + 2) * (height / size + 2);
  let enough = 10 ** Math.floor(Math.log10(meters));

  // Through 1, 2, 5, 10 and so on.
  for (let step = 0; count(enough) > MAX_CELLS; step++) enough *= step % 3 === 1 ? 2.5 : 2;

  const most = MAX_CELLS.toLocaleString('en');

  return new KasugaiError('tooLarge', {
    en: `Cells of ${meters} m would number over ${most} for this layer. Use ${enough} m or more, or narrow the layer.`,
    ja: `${meters} m のメッシュでは上限の ${most} 個を超えます。${enough} m 以上にするか、レイヤーを絞り込んでください。`,
  });
}

/** Covers the bounds of `over`, from south to north and from west to east. */
export function gridOver(over: Shapes, meters: number): Shapes {
  const builder = new ShapesBuilder();
  if (over.parts.length === 0) return builder.finish();

  const box = boxOf(over.bbox());
  const meridian = Math.round((box.minX + box.maxX) / 2);
  const [west, east] = [box.minX - meridian, box.maxX - meridian];
  const rows = stepsOver(northing(box.minY), northing(box.maxY), meters);
  const layout: { south: number; north: number; sides: number[] }[] = [];
  let total = 0;

  if (rows.count > MAX_CELLS) throw tooMany(box, meters);
  for (let row = rows.first; row < rows.first + rows.count; row++) {
    const south = layout.at(-1)?.north ?? latitudeAt(row * meters);
    const north = latitudeAt((row + 1) * meters);
    const size = Math.min(meters / metersPerDegree((south + north) / 2), MAX_CELL_DEGREES);
    const { first, count } = stepsOver(west, east, size);
    if ((total += count) > MAX_CELLS) throw tooMany(box, meters);

    // A grid round the whole world must not overlap itself.
    const seam = Math.min(west, Math.max(east - 2 * HALF_TURN, -HALF_TURN));
    const sideAt = (column: number) => meridian + clamp(column * size, seam, seam + 2 * HALF_TURN);

    layout.push({
      south,
      north,
      sides: Array.from({ length: count + 1 }, (_, at) => sideAt(first + at)),
    });
  }

  for (const { south, north, sides } of layout) {
    sides.slice(1).forEach((right, at) => {
      const left = sides[at]!;
      const corners = [
        [left, south],
        [right, south],
        [right, north],
        [left, north],
        [left, south],
      ];

      if (left < right && south < north) builder.add({ type: 'Polygon', coordinates: [corners] });
    });
  }

  return builder.finish();
}
