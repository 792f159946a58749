import { PIXELS_PER_METER, scaleAt } from '../../../scale.ts';
import { clamp } from '../../geometry/box.ts';
import { EQUATOR_METERS } from '../../geometry/mercator.ts';
import { numberOf, textOf } from '../../values.ts';
import { faded, parseColor, type Color } from '../color.ts';
import type { Overrides, Values } from './data-defined.ts';
import type { Images } from './images.ts';
import { MAX_LENGTH } from './limits.ts';
import { MAP_UNITS, METERS, type Notes } from './notes.ts';

const MM = PIXELS_PER_METER / 1000;
const PIXELS_PER_UNIT = new Map([
  ['MM', MM],
  ['Pixel', 1],
  ['Point', 96 / 72],
  ['Inch', 96],
]);
/** No one draws a map in millimetres on the ground, so a smaller map unit is a degree. */
const LARGEST_IN_DEGREES = 0.005;
const FULL = 255;
const BLACK: Color = { r: 0, g: 0, b: 0, a: 1 };

/** What a symbol or a label is being worked out for. */
export interface Occasion {
  /** None for the legend, which shows the values that are not data-defined. */
  feature?: number;
  metersPerPixel: number;
  /** The scale at which sizes are as stated, if they are to grow and shrink with the map. */
  referenceScale?: number;
  opacity: number;
  notes: Notes;
  images: Images;
  /** Called if a size depends on `metersPerPixel`. */
  usedGround(): void;
}

/** `r,g,b`, `r,g,b,a` with anything after it, or a name or hex digits as Qt reads them. */
function decodeColor(text: string): Color | undefined {
  const [r = NaN, g = NaN, b = NaN, a = FULL] = text.split(',', 4).map((part) => numberOf(part));
  const byte = (channel: number) => clamp(channel, 0, FULL);
  if (Number.isNaN(r + g + b + a)) return parseColor(text.replace(/^#(\w{2})(\w{6})$/, '#$2$1'));

  return { r: byte(r), g: byte(g), b: byte(b), a: byte(a) / FULL };
}

/** The values of a symbol layer or a label. Each is asked for by all the names it has had. */
export class Settings {
  constructor(
    private readonly values: Values,
    private readonly overrides: Overrides,
    readonly occasion: Occasion,
  ) {}

  override(...names: string[]): string | undefined {
    const { feature } = this.occasion;
    if (feature === undefined) return undefined;

    return names.map((name) => textOf(this.overrides.get(name)?.(feature))).find(Boolean);
  }

  text(...names: string[]): string | undefined {
    return this.override(...names) ?? names.map((name) => this.values[name]).find(Boolean);
  }

  isOn(...names: string[]): boolean {
    return /^(1|true)$/i.test(this.text(...names) ?? '');
  }

  number(names: string[], fallback = 0): number {
    const stated = [this.override(...names), ...names.map((name) => this.values[name])];

    return stated.map(numberOf).find(Number.isFinite) ?? fallback;
  }

  color(names: string[], fallback = BLACK): Color {
    const stated = [this.override(...names), ...names.map((name) => this.values[name])];
    const color = stated.map((text) => (text ? decodeColor(text) : undefined)).find(Boolean);

    return faded(color ?? fallback, this.occasion.opacity);
  }

  /** In CSS px. `fallback` is in the setting's unit. */
  length(names: string[], fallback = 0): number {
    return this.toPixels(this.number(names, fallback), names);
  }

  /** A list such as `5;2` or `0,-1.5`, in CSS px. */
  lengths(name: string): number[] {
    const numbers = this.text(name)?.split(/[;,]/).map(numberOf) ?? [];

    return numbers.every(Number.isFinite) ? numbers.map((one) => this.toPixels(one, [name])) : [];
  }

  /** Converts from the unit that is stated for one of `names`. */
  toPixels(amount: number, names: string[]): number {
    if (amount === 0) return 0;

    const { occasion } = this;
    const unit = this.text(...names.map((name) => `${name}_unit`)) ?? 'MM';
    let pixels = amount * (PIXELS_PER_UNIT.get(unit) ?? MM);

    if (/^(MapUnit|RenderMetersInMapUnits)$/.test(unit)) {
      pixels = Math.sign(amount) * this.onGround(Math.abs(amount), unit === 'MapUnit', names);
    } else if (occasion.referenceScale) {
      occasion.usedGround();
      pixels *= occasion.referenceScale / scaleAt(occasion.metersPerPixel);
    }

    return clamp(pixels, -MAX_LENGTH, MAX_LENGTH);
  }

  private onGround(amount: number, isMapUnit: boolean, names: string[]): number {
    const { occasion } = this;
    const limits = this.text(...names.map((name) => `${name}_map_unit_scale`)) ?? '';
    const [coarsest, finest, hasLeast, least = 0, hasMost, most = 0] = limits
      .replace('3x:', '')
      .split(',')
      .map(numberOf);
    // QGIS 2 wrote these as fractions, and QGIS 3 as denominators.
    const denominator = (scale = 0) => (scale > 0 && scale < 1 ? 1 / scale : scale);
    const scale = clamp(
      scaleAt(occasion.metersPerPixel),
      denominator(finest) || 0,
      denominator(coarsest) || Infinity,
    );
    const isDegrees = isMapUnit && amount < LARGEST_IN_DEGREES;
    const meters = isDegrees ? (amount * EQUATOR_METERS) / 360 : amount;

    occasion.usedGround();
    if (isMapUnit) {
      occasion.notes.drawnAs(
        MAP_UNITS,
        isDegrees ? { en: 'degrees at the equator', ja: '赤道での度' } : METERS,
      );
    }

    return clamp(
      (meters * PIXELS_PER_METER) / scale,
      (hasLeast && least * MM) || 0,
      (hasMost && most * MM) || Infinity,
    );
  }
}
