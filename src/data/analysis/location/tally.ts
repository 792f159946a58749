import type { Column } from '../../attributes.ts';
import { isEmpty, numberOf } from '../../values.ts';

/** Hides the error of floating point, so that 0.1 and 0.2 make 0.3. */
const DIGITS = 15;
const FIRST = Uint32Array.of(0);

const tidy = (value: number) => Number(value.toPrecision(DIGITS));

/** Counts and sums by area. Only features that are in an area add to the counts of values. */
export class Tally {
  readonly counts: Uint32Array;
  /** Features that are in an area, and in more than one. */
  inAreas = 0;
  inSeveral = 0;
  blank = 0;
  notNumbers = 0;
  numbers = 0;
  /** The first of the values that are not numbers. */
  example: unknown;
  /** Of each feature: in no area, in one, or in more. */
  private readonly homes: Uint8Array;
  private readonly valued: Uint32Array;
  private readonly sums: Float64Array;
  /** What rounding has taken from each sum, after Kahan. */
  private readonly losses: Float64Array;

  constructor(
    featureTotal: number,
    areaTotal: number,
    private readonly column?: Column,
  ) {
    this.homes = new Uint8Array(featureTotal);
    this.counts = new Uint32Array(areaTotal);
    this.valued = new Uint32Array(areaTotal);
    this.sums = new Float64Array(areaTotal);
    this.losses = new Float64Array(areaTotal);
  }

  add(feature: number, area: number): void {
    this.addAll(Int32Array.of(feature), FIRST, area);
  }

  /** `places` are in `features`. */
  addAll(features: Int32Array, places: Uint32Array, area: number): void {
    const { homes, column } = this;
    let [first, second] = [0, 0];

    for (let at = 0; at < places.length; at++) {
      const feature = features[places[at]!]!;
      const before = homes[feature]!;

      homes[feature] = before + +(before < 2);
      first += +(before === 0);
      second += +(before === 1);
      if (column) this.addValue(column(feature), area, before === 0);
    }
    this.counts[area]! += places.length;
    this.inAreas += first;
    this.inSeveral += second;
  }

  /** NaN, not 0, where there are features and none of them has a number. */
  sumOf(area: number): number {
    return this.valued[area] === 0 && this.counts[area]! > 0 ? NaN : tidy(this.sums[area]!);
  }

  meanOf(area: number): number {
    return tidy(this.sums[area]! / this.valued[area]!);
  }

  private addValue(value: unknown, area: number, isNew: boolean): void {
    const { sums, losses } = this;
    const number = numberOf(value);

    if (isNew) this.classify(value, number);
    if (!Number.isFinite(number)) return;

    const addend = number + losses[area]!;
    const sum = sums[area]! + addend;

    losses[area] = addend - (sum - sums[area]!);
    sums[area] = sum;
    this.valued[area]!++;
  }

  private classify(value: unknown, number: number): void {
    if (Number.isFinite(number)) this.numbers++;
    else if (isEmpty(value)) this.blank++;
    else if (this.notNumbers++ === 0) this.example = value;
  }
}
