/** Reads the class of one pixel of a tile, by its legend. */
import type { TileClass } from '../project/hazard-legends.ts';

/** In each channel. A canvas rounds translucent colours, and some browsers add noise to what it gives. */
const TOLERANCE = 3;
/** A fainter pixel has lost too much of its colour. */
const LEAST_ALPHA = 64;
/** How far from an edge or an outline its sides are looked for, in pixels. */
const EDGE_REACH = 3;

export type Pixels = Pick<ImageData, 'width' | 'height' | 'data'>;

interface Nearest {
  pixels: number;
  class: TileClass;
}

export type PixelClass =
  | { is: 'class'; class: TileClass }
  /** `nearest`: the closest painted pixel in reach, in this tile only. */
  | { is: 'clear'; nearest?: Nearest }
  | { is: 'unmatched'; color: string; beside: TileClass[] };

const channelsOf = (hex: string) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const gapBetween = (a: number[], b: number[]) =>
  Math.max(...a.map((channel, at) => Math.abs(channel - b[at]!)));

/** Whether smoothing between two colours can give a third. */
function isBlend(color: string, from: string, to: string): boolean {
  const [own, start, end] = [channelsOf(color), channelsOf(from), channelsOf(to)];
  const steps = gapBetween(start, end);

  return Array.from({ length: steps }, (_, step) =>
    start.map((channel, at) => channel + ((end[at]! - channel) * step) / steps),
  ).some((blend) => gapBetween(own, blend) <= TOLERANCE);
}

export const isBlank = ({ data }: Pixels) => data.every((value, at) => at % 4 < 3 || value === 0);

export function pixelsOf(bitmap: ImageBitmap): Pixels {
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d', {
    willReadFrequently: true,
  })!;

  context.drawImage(bitmap, 0, 0);
  bitmap.close();

  return context.getImageData(0, 0, width, height);
}

/** Finds the class of a colour. Of two that are both close to it, only an exact one is taken. */
function matcher(legend: TileClass[]) {
  const known = legend.flatMap((one) =>
    [one.color, one.variant ?? []].flat().map((hex) => ({ one, channels: channelsOf(hex) })),
  );

  return (color: number[]): TileClass | undefined => {
    const close = known.filter(({ channels }) => gapBetween(channels, color) <= TOLERANCE);
    const exact = close.find(({ channels }) => gapBetween(channels, color) === 0);

    return (close.length === 1 ? close[0] : exact)?.one;
  };
}

/** `reach`: how far, in pixels, a class is looked for around a clear pixel. */
export function classAt(
  { width, height, data }: Pixels,
  [x, y]: [number, number],
  legend: TileClass[],
  reach: number,
): PixelClass {
  const classOf = matcher(legend);
  const offsetOf = (dx: number, dy: number) => ((y + dy) * width + x + dx) * 4;
  const colorAt = (offset: number) => [data[offset]!, data[offset + 1]!, data[offset + 2]!];

  function match(dx: number, dy: number): TileClass | undefined {
    const isInTile = x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height;
    const offset = offsetOf(dx, dy);

    return isInTile && data[offset + 3]! >= LEAST_ALPHA ? classOf(colorAt(offset)) : undefined;
  }

  function around(radius: number, visit: (dx: number, dy: number) => void) {
    for (let dy = Math.max(-radius, -y); dy <= Math.min(radius, height - 1 - y); dy++) {
      for (let dx = Math.max(-radius, -x); dx <= Math.min(radius, width - 1 - x); dx++)
        visit(dx, dy);
    }
  }

  if (data[offsetOf(0, 0) + 3] === 0) {
    let nearest: Nearest | undefined;

    around(Math.floor(reach), (dx, dy) => {
      const pixels = Math.sqrt(dx * dx + dy * dy);
      const one = pixels < (nearest?.pixels ?? reach) && match(dx, dy);

      if (one) nearest = { pixels, class: one };
    });

    return { is: 'clear', nearest };
  }

  // In a ramp of colours, the smoothed edge of two classes can look like one that lies between them.
  const own = match(0, 0);
  const isEdge = (a?: TileClass, b?: TileClass) =>
    own && a && b && a !== own && b !== own && isBlend(own.color, a.color, b.color);
  if (own && !isEdge(match(-1, 0), match(1, 0)) && !isEdge(match(0, -1), match(0, 1))) {
    return { is: 'class', class: own };
  }

  const beside = new Set<TileClass | undefined>();
  const hex = colorAt(offsetOf(0, 0)).map((channel) => channel.toString(16).padStart(2, '0'));

  around(EDGE_REACH, (dx, dy) => beside.add(match(dx, dy)));

  return {
    is: 'unmatched',
    color: `#${hex.join('')}`,
    beside: legend.filter((one) => beside.has(one)),
  };
}
