import { perDataset, type Dataset } from '../dataset.ts';
import type { Box } from '../geometry/box.ts';
import { mercatorY } from '../geometry/mercator.ts';
import { Path, type Frame } from '../geometry/path.ts';
import { LINE, POINT, type Shapes } from '../geometry/shapes.ts';
import type { Ink } from '../style/ink.ts';
import { paintedInks, type Looks } from '../style/looks.ts';
import { CanvasShapes, type LargePart } from './canvas-shapes.ts';
import { stampInsides } from './insides.ts';
import { layOver, type Pixels } from './pixels.ts';
import { MAX_SPECK_PIXELS, radiusOf, Specks } from './specks.ts';
import { boundsOf, frameOf, PIXELS_PER_CSS_PIXEL, type Tile } from './tile.ts';

/** A part that spans no more pixels than this has a size but no shape. */
const MAX_GRAIN_PIXELS = 1;
/** The largest part that is painted as a speck, in pixels. A canvas is faster for larger ones. */
const MAX_SHAPE_PIXELS = 12;
const SPECK_TOLERANCE = 0.25;
const UNSCALED: Frame = { scaleX: 1, offsetX: 0, scaleY: 1, offsetY: 0 };

const path = new Path();

/** The Web Mercator y of each part's top and bottom. */
const heightsOf = perDataset(({ shapes }) => {
  const { partBoxes } = shapes.arrays;
  const heights = new Float64Array(shapes.partTotal * 2);

  for (let part = 0; part < shapes.partTotal; part++) {
    heights[part * 2] = mercatorY(partBoxes[part * 4 + 3]!);
    heights[part * 2 + 1] = mercatorY(partBoxes[part * 4 + 1]!);
  }

  return heights;
});

const knownAreas = perDataset(({ shapes }) => new Float64Array(shapes.partTotal).fill(NaN));

/** A polygon's area without its holes, in longitude times Web Mercator y. */
function areaOf(shapes: Shapes, part: number): number {
  const { ringStart } = shapes.arrays;
  let area = path.trace(shapes, ringStart[part]!, UNSCALED).area();

  for (let hole = ringStart[part]! + 1; hole < ringStart[part + 1]!; hole++) {
    area -= path.trace(shapes, hole, UNSCALED).area();
  }

  return area;
}

function widestRadius(inks: Ink[]): number {
  let widest = 0;
  for (let at = 0; at < inks.length; at++) widest = Math.max(widest, radiusOf(inks[at]!));

  return widest;
}

const isAlong = ({ marks }: Ink) => !!marks && marks.at !== 'inside';

/** Whether a speck would lose what matters: marks, or the casing that joins a line to the next. */
function needsCanvas(inks: Ink[], kind: number): boolean {
  const { dash, offset } = inks[0]!;
  if (inks.length > 1) return kind === LINE || inks.some(isAlong);

  return isAlong(inks[0]!) || (kind === LINE && !!(dash ?? offset));
}

/** Paints one layer's tile. Specks lie above the layer's larger features, which would hide them. */
export class LayerPainter {
  private readonly specks = new Specks();
  private canvas?: CanvasShapes;

  paint(dataset: Dataset, looks: Looks, tile: Tile): Pixels | null {
    const { shapes } = dataset;
    const margin = looks.reach * PIXELS_PER_CSS_PIXEL + 1;
    const large = shapes
      .partsIn(boundsOf(tile, margin))
      .flatMap(({ shift, parts }) => this.paintSpecks(dataset, looks, parts, frameOf(tile, shift)));

    const above = this.specks.take();
    const below =
      large.length > 0 && (this.canvas ??= new CanvasShapes()).paint(shapes, large, tile);
    if (above && below) layOver(below, above, 1);

    return below || above;
  }

  /** Paints the small parts, and returns the others. */
  private paintSpecks(
    dataset: Dataset,
    looks: Looks,
    parts: Uint32Array,
    frame: Frame,
  ): LargePart[] {
    const { specks } = this;
    const { shapes } = dataset;
    const { partBoxes, partKinds, partFeatures, ringStart } = shapes.arrays;
    const { scaleX, offsetX, scaleY, offsetY } = frame;
    const heights = heightsOf(dataset);
    const areas = knownAreas(dataset);
    const box: Box = { minX: NaN, minY: NaN, maxX: NaN, maxY: NaN };
    const large: LargePart[] = [];

    if (looks.marksInsides) stampInsides(specks, dataset, looks, parts, frame);

    for (let place = parts.length - 1; place >= 0; place--) {
      const part = parts[place]!;
      const kind = partKinds[part]!;
      const inks = paintedInks(looks, partFeatures[part]!, kind);
      if (inks.length === 0) continue;

      box.minX = partBoxes[part * 4]! * scaleX + offsetX;
      box.maxX = partBoxes[part * 4 + 2]! * scaleX + offsetX;
      box.minY = heights[part * 2]! * scaleY + offsetY;
      box.maxY = heights[part * 2 + 1]! * scaleY + offsetY;

      const span = Math.max(box.maxX - box.minX, box.maxY - box.minY);
      const isSimple = kind === POINT || !needsCanvas(inks, kind);
      const isGrain = span <= MAX_GRAIN_PIXELS && (isSimple || kind === LINE);
      const isSpeck =
        !isGrain &&
        isSimple &&
        span <= Math.min(MAX_SHAPE_PIXELS, MAX_SPECK_PIXELS - 2 * widestRadius(inks)) &&
        ringStart[part + 1]! - ringStart[part]! === 1;

      for (let layer = inks.length - 1; layer >= 0; layer--) {
        const ink = inks[layer]!;
        if (ink.marks?.at === 'inside') continue;

        if (isGrain) {
          const x = (box.minX + box.maxX) / 2;
          const y = (box.minY + box.maxY) / 2;

          if (ink.marks && kind === POINT) specks.stamp(x, y, ink.marks.glyph);
          else if (ink.width > 0) specks.dot(x, y, radiusOf(ink) + span / 3, ink.stroke);
          if (ink.fill.a === 0) continue;

          if (Number.isNaN(areas[part])) areas[part] = areaOf(shapes, part);
          specks.grain(box, areas[part]! * scaleX * scaleY, ink.fill);
        } else if (isSpeck) {
          specks.shape(path.trace(shapes, ringStart[part]!, frame, SPECK_TOLERANCE), box, ink);
        } else {
          large.push({ part, ink, layer, frame, box: { ...box } });
        }
      }
    }

    return large;
  }
}
