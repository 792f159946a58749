import { KasugaiError } from '../../errors.ts';

const FIRST_CAPACITY = 256;
/** Half a gigabyte. Only a file that is built to swell when it is read gets this far. */
const MAX_CAPACITY = 2 ** 26;

/** A list of numbers that grows outside the garbage-collected heap. */
export class NumberList {
  /** Valid up to `length`. Replaced when the list grows. */
  values = new Float64Array(FIRST_CAPACITY);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.grow();

    this.values[this.length++] = value;
  }

  /** The numbers, until the list next changes. */
  view(): Float64Array {
    return this.values.subarray(0, this.length);
  }

  private grow(): void {
    if (this.length >= MAX_CAPACITY) {
      throw new KasugaiError('tooLarge', {
        en: 'The file has too many vertices to hold in memory. Split it, or simplify its shapes.',
        ja: '頂点が多すぎて読み込めません。ファイルを分割するか、図形を簡略化してください。',
      });
    }

    const larger = new Float64Array(this.length * 2);

    larger.set(this.values);
    this.values = larger;
  }
}
