import { MAX_RESULT_BYTES } from '../limits.ts';
import { tooMuch } from '../problems.ts';

export const BYTES_PER_CHARACTER = 2;

/** What one query holds in JavaScript's heap. A worker that fills the heap takes the page with it. */
export class Budget {
  private bytes = 0;

  spend(bytes: number): void {
    if ((this.bytes += bytes) > MAX_RESULT_BYTES) throw tooMuch();
  }

  /** For a place that holds one value at a time, and so costs what its largest does. */
  newPlace(): (bytes: number) => void {
    let most = 0;

    return (bytes) => {
      if (bytes <= most) return;
      this.spend(bytes - most);
      most = bytes;
    };
  }
}
