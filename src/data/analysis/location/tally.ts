import { isEmpty, numberOf } from '../../values.ts';

/** Hides the error of floating point, so that 0.1 and 0.2 make 0.3. */
const DIGITS = 15;

const tidy = (value: number) => Number(value.toPrecision(DIGITS));

/** Counts and sums by area. Only features that are in an area add to the counts of values. */
export class Tally {
  readonly counts: Uint32Array;
  /** Features that are in no area, and in more than one. */
  outside = 0;
  inSeveral = 0;
  blank = 0;
  notNumbers = 0;
  numbers = 0;
  /** The first of the values that are not numbers. */
  example: unknown;
  private readonly valued: Uint32Array;
  private readonly sums: Float64Array;
  /** What rounding has taken from each sum, after Kahan. */
  private readonly losses: Float64Array;

  constructor(areaTotal: number) {
    this.counts = new Uint32Array(areaTotal);
    this.valued = new Uint32Array(areaTotal);
    this.sums = new Float64Array(areaTotal);
    this.losses = new Float64Array(areaTotal);
  }

  /** Counts a feature in the first `count` of `areas`. */
  count(areas: number[], count: number): void {
    if (count === 0) this.outside++;
    if (count > 1) this.inSeveral++;
    for (let at = 0; at < count; at++) this.counts[areas[at]!]!++;
  }

  add(areas: number[], count: number, value: unknown): void {
    const { sums, losses } = this;
    const number = numberOf(value);

    if (Number.isFinite(number)) this.numbers++;
    else return this.skip(value);

    for (let at = 0; at < count; at++) {
      const area = areas[at]!;
      const addend = number + losses[area]!;
      const sum = sums[area]! + addend;

      losses[area] = addend - (sum - sums[area]!);
      sums[area] = sum;
      this.valued[area]!++;
    }
  }

  /** NaN, not 0, where there are features and none of them has a number. */
  sumOf(area: number): number {
    return this.valued[area] === 0 && this.counts[area]! > 0 ? NaN : tidy(this.sums[area]!);
  }

  meanOf(area: number): number {
    return tidy(this.sums[area]! / this.valued[area]!);
  }

  private skip(value: unknown): void {
    if (isEmpty(value)) this.blank++;
    else if (this.notNumbers++ === 0) this.example = value;
  }
}
