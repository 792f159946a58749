import type { Position } from '../data/contract.ts';

export interface Sampling {
  /** Metres between the places, so that a long line needs only coarse tiles. Default: the finest. */
  spacing?: number;
  signal?: AbortSignal;
}

/**
 * The heights of the surface that is drawn, in metres above the ellipsoid: 0 while terrain is off or
 * cannot be reached. It needs no WebGL. Fires `change` when the surface is another, or its status is.
 */
export class Ground extends EventTarget {
  /** Every height is 0. */
  readonly isFlat: boolean = true;

  /** Fails only when aborted, and does not wait long for a silent server. */
  heights(places: readonly Position[], { signal }: Sampling = {}): Promise<number[]> {
    signal?.throwIfAborted();

    return Promise.resolve(places.map((place) => this.knownHeight(place)));
  }

  /** From the finest of what has been fetched so far. Cheap enough for every frame. */
  readonly knownHeight: (place: Position) => number = () => 0;
}
