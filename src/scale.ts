/** Map scales as QGIS states them: the denominator, on a screen of 96 pixels to the inch. */

export const PIXELS_PER_METER = 96 / 0.0254;

/** Shown while `maxScale <= scale <= minScale`. An absent limit, or 0, is none. */
export interface ScaleRange {
  minScale?: number;
  maxScale?: number;
}

export const scaleAt = (metersPerPixel: number) => metersPerPixel * PIXELS_PER_METER;

export function isInRange({ minScale, maxScale = 0 }: ScaleRange, scale: number): boolean {
  return scale >= maxScale && scale <= (minScale || Infinity);
}

export function limitsOf(ranges: ScaleRange[]): number[] {
  const limits = ranges.flatMap(({ minScale, maxScale }) =>
    [minScale || [], maxScale || []].flat(),
  );

  return [...new Set(limits)];
}

/** Equal for two scales that no limit separates. */
export function bandOf(limits: number[], scale: number): number {
  return limits.reduce((band, limit) => band + Math.sign(scale - limit), 0);
}
