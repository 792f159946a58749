import { problemOf, type Problem } from '../errors.ts';
import { HttpError, SilenceError } from '../network.ts';

/** How one layer's tiles have fared since the last report. */
export class Tally {
  everLoaded = false;
  private loaded = false;
  private missing?: Problem;
  private failure?: Problem;
  /** A silent server is not asked again until this has been reported: each try takes so long. */
  private silence?: SilenceError;

  async count(fetchIt: () => Promise<ImageBitmap>): Promise<ImageBitmap> {
    if (this.silence) throw this.silence;

    try {
      const bitmap = await fetchIt();
      this.everLoaded = this.loaded = true;

      return bitmap;
    } catch (error) {
      if (error instanceof RangeError) throw error;
      if (error instanceof SilenceError) this.silence = error;
      if (error instanceof HttpError && error.status === 404) this.missing = error.problem;
      else this.failure = problemOf(error);
      throw error;
    }
  }

  /** Tile sets have gaps, so a missing tile is a fault only where none has ever come. */
  settle(): Problem | undefined {
    const problem = this.failure ?? (this.everLoaded ? undefined : this.missing);
    const wasSilent = Boolean(this.silence);

    this.silence = undefined;
    if (wasSilent) this.loaded = false;
    if (!this.loaded) return problem;

    this.loaded = false;
    this.failure = undefined;

    return undefined;
  }
}
