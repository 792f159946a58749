import { perDataset } from '../dataset.ts';
import type { Box } from '../geometry/box.ts';
import { mercatorY } from '../geometry/mercator.ts';
import { Path, type Frame } from '../geometry/path.ts';
import type { Shapes } from '../geometry/shapes.ts';
import { looksOf, paintedInk, type Layer } from '../style/looks.ts';
import { CanvasShapes, type LargePart } from './canvas-shapes.ts';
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

/** Paints one layer's tile. Specks lie above the layer's larger features, which would hide them. */
export class LayerPainter {
  private readonly specks = new Specks();
  private canvas?: CanvasShapes;

  paint(layer: Layer, tile: Tile): Pixels | null {
    const { shapes } = layer.dataset;
    const margin = looksOf(layer).reach * PIXELS_PER_CSS_PIXEL + 1;
    const large = shapes
      .partsIn(boundsOf(tile, margin))
      .flatMap(({ shift, parts }) => this.paintSpecks(layer, parts, frameOf(tile, shift)))
      .sort((a, b) => a.part - b.part);

    const above = this.specks.take();
    const below = large.length > 0 && (this.canvas ??= new CanvasShapes()).paint(shapes, large);
    if (above && below) layOver(below, above, 1);

    return below || above;
  }

  /** Paints the small parts, and returns the others. */
  private paintSpecks(layer: Layer, parts: Uint32Array, frame: Frame): LargePart[] {
    const { specks } = this;
    const { shapes } = layer.dataset;
    const { partBoxes, partKinds, partFeatures, ringStart } = shapes.arrays;
    const { scaleX, offsetX, scaleY, offsetY } = frame;
    const looks = looksOf(layer);
    const heights = heightsOf(layer.dataset);
    const areas = knownAreas(layer.dataset);
    const box: Box = { minX: NaN, minY: NaN, maxX: NaN, maxY: NaN };
    const large: LargePart[] = [];

    for (let place = parts.length - 1; place >= 0; place--) {
      const part = parts[place]!;
      const ink = paintedInk(looks, partFeatures[part]!, partKinds[part]!);
      if (!ink) continue;

      box.minX = partBoxes[part * 4]! * scaleX + offsetX;
      box.maxX = partBoxes[part * 4 + 2]! * scaleX + offsetX;
      box.minY = heights[part * 2]! * scaleY + offsetY;
      box.maxY = heights[part * 2 + 1]! * scaleY + offsetY;

      const span = Math.max(box.maxX - box.minX, box.maxY - box.minY);
      const radius = radiusOf(ink);

      if (span <= MAX_GRAIN_PIXELS) {
        const x = (box.minX + box.maxX) / 2;
        const y = (box.minY + box.maxY) / 2;

        if (radius > 0) specks.dot(x, y, radius + span / 3, ink.stroke);
        if (ink.fill.a === 0) continue;

        if (Number.isNaN(areas[part])) areas[part] = areaOf(shapes, part);
        specks.grain(box, areas[part]! * scaleX * scaleY, ink.fill);
      } else if (
        span <= Math.min(MAX_SHAPE_PIXELS, MAX_SPECK_PIXELS - 2 * radius) &&
        ringStart[part + 1]! - ringStart[part]! === 1
      ) {
        specks.shape(path.trace(shapes, ringStart[part]!, frame, SPECK_TOLERANCE), box, ink);
      } else {
        large.push({ part, ink, frame, box: { ...box } });
      }
    }

    return large;
  }
}
