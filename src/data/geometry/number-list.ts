const FIRST_CAPACITY = 256;

/** A list of numbers that grows outside the garbage-collected heap. */
export class NumberList {
  /** Valid up to `length`. Replaced when the list grows. */
  values = new Float64Array(FIRST_CAPACITY);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new Float64Array(this.length * 2);

      larger.set(this.values);
      this.values = larger;
    }

    this.values[this.length++] = value;
  }

  /** The numbers, until the list next changes. */
  view(): Float64Array {
    return this.values.subarray(0, this.length);
  }
}
