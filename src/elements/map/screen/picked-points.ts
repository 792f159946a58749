import type { Position } from '../../../data/contract.ts';
import { chord } from '../../../ellipsoid.ts';
import type { Pointed } from '../../../layers/view.ts';

/** In pixels: the second click of a double one, and a click on the first point. */
const REACH = { last: 5, first: 14 };
const MIN_CORNERS = 3;

/** Points that the user puts on the map one after another. It never changes. */
export class PickedPoints {
  constructor(
    readonly points: readonly Position[] = [],
    private readonly isClosing = false,
  ) {}

  get canClose(): boolean {
    return this.points.length >= MIN_CORNERS;
  }

  get isClosed(): boolean {
    return this.isClosing && this.canClose;
  }

  /** Pointing at the first one again closes the shape. */
  with({ latitude, longitude, metersPerPixel }: Omit<Pointed, 'x' | 'y'>): PickedPoints {
    const { points } = this;
    const point = { latitude, longitude };
    const isAt = (other: Position | undefined, pixels: number) =>
      !!other && chord(other, point) <= pixels * metersPerPixel;

    if (isAt(points.at(-1), REACH.last)) return this;
    if (this.canClose && isAt(points[0], REACH.first)) return this.closed(true);

    return new PickedPoints([...points, point], this.isClosed);
  }

  withoutLast(): PickedPoints {
    return new PickedPoints(this.points.slice(0, -1), this.isClosed);
  }

  closed(isClosed: boolean): PickedPoints {
    return new PickedPoints(this.points, isClosed);
  }
}
