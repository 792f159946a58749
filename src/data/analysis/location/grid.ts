/**
 * Cells of one size in metres. Rows are counted from the equator and columns from a whole meridian,
 * so the grids of two layers in one town coincide. Each row has its own width in degrees.
 */
import { bisectLeft, bisectRight } from 'd3-array';
import geographiclib from 'geographiclib-geodesic';
import { toVector } from '../../../ellipsoid.ts';
import { KasugaiError } from '../../../errors.ts';
import { boxOf, HALF_TURN, POLE, TURN } from '../../geometry/antimeridian.ts';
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

interface Row {
  south: number;
  north: number;
  /** Of a cell, in degrees. */
  width: number;
  columns: Set<number>;
}

function rowsOver(box: Box, meters: number): Row[] {
  const { first, count } = stepsOver(northing(box.minY), northing(box.maxY), meters);
  if (count > MAX_CELLS) throw tooMany(box, meters);

  const edges = Array.from({ length: count + 1 }, (_, row) => latitudeAt((first + row) * meters));

  return edges.slice(1).map((north, row) => {
    const south = edges[row]!;
    const width = Math.min(meters / metersPerDegree((south + north) / 2), MAX_CELL_DEGREES);

    return { south, north, width, columns: new Set() };
  });
}

/** The cells that the bounds of a part of `over` reach, from south to north and from west to east. */
export function gridOver(over: Shapes, meters: number): Shapes {
  const builder = new ShapesBuilder();
  if (over.parts.length === 0) return builder.finish();

  const box = boxOf(over.bbox());
  const meridian = Math.round((box.minX + box.maxX) / 2);
  // A grid round the whole world must not overlap itself.
  const seam = Math.min(box.minX - meridian, Math.max(box.maxX - meridian - TURN, -HALF_TURN));
  const rows = rowsOver(box, meters);
  const [souths, norths] = [rows.map(({ south }) => south), rows.map(({ north }) => north)];
  let total = 0;

  function reach({ width, columns }: Row, west: number, east: number) {
    if (west > seam + TURN || east < seam) return;

    const { first, count } = stepsOver(Math.max(west, seam), Math.min(east, seam + TURN), width);

    for (let column = first; column < first + count; column++) {
      if (!columns.has(column) && ++total > MAX_CELLS) throw tooMany(box, meters);
      columns.add(column);
    }
  }

  for (const part of over.parts) {
    const { minX, minY, maxX, maxY } = over.partBox(part);

    for (let row = bisectLeft(norths, minY), end = bisectRight(souths, maxY); row < end; row++) {
      for (let shift = -TURN - meridian; shift <= TURN - meridian; shift += TURN) {
        reach(rows[row]!, minX + shift, maxX + shift);
      }
    }
  }

  for (const { south, north, width, columns } of rows) {
    const sideAt = (column: number) => meridian + clamp(column * width, seam, seam + TURN);

    for (const column of Float64Array.from(columns).sort()) {
      const [left, right] = [sideAt(column), sideAt(column + 1)];
      const corners = [
        [left, south],
        [right, south],
        [right, north],
        [left, north],
        [left, south],
      ];

      if (left < right && south < north) builder.add({ type: 'Polygon', coordinates: [corners] });
    }
  }

  return builder.finish();
}
