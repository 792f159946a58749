import { featureOfHandle } from '../job.ts';
import type { Budget } from './budget.ts';
import { figureOfFeature, positionsOf, type Figure } from './figure.ts';
import type { Holdings } from './holdings.ts';

/** Roughly, in a JavaScript heap. */
const BYTES = { figure: 120, position: 48 };
/** A join meets the same geometry again and again, and building one is slow. */
const RECENT_FIGURES = 4096;

const bytesOf = ({ geometry }: Figure) =>
  BYTES.figure + BYTES.position * positionsOf(geometry).length;

/** The geometries of one query. SQL sees handles: a feature's is positive, a computed one's negative. */
export class Geometries {
  /** The datasets whose geometry the query names. */
  readonly tables = new Set<number>();
  private readonly computed: Figure[] = [];
  private readonly recent = new Array<{ handle: number; figure: Figure } | undefined>(
    RECENT_FIGURES,
  );
  private readonly byContent = new Map<string, number>();
  private readonly equals = new Map<number, number>();

  constructor(
    private readonly holdings: Holdings,
    private readonly budget: Budget,
  ) {}

  at(handle: number): Figure {
    if (handle < 0) return this.computed[-1 - handle]!;

    const { id, feature } = featureOfHandle(handle);
    const slot = (feature + id * (RECENT_FIGURES / 2 + 1)) % RECENT_FIGURES;
    if (this.recent[slot]?.handle !== handle) {
      this.recent[slot] = { handle, figure: figureOfFeature(this.holdings.shapes(id)!, feature) };
    }

    return this.recent[slot].figure;
  }

  keep(figure: Figure): number {
    this.budget.spend(bytesOf(figure));

    return -this.computed.push(figure);
  }

  /** Gives each figure the same handle, so that only the last one is kept. */
  newSlot(): (figure: Figure) => number {
    const hold = this.budget.newPlace();
    let place: number | undefined;

    return (figure) => {
      place ??= this.computed.length;
      if (this.computed[place] !== figure) hold(bytesOf(figure));
      this.computed[place] = figure;

      return -1 - place;
    };
  }

  /** The same handle for all geometries with the same coordinates. */
  firstEqual(handle: number): number {
    if (!this.equals.has(handle)) this.equals.set(handle, this.findEqual(handle));

    return this.equals.get(handle)!;
  }

  private findEqual(handle: number): number {
    const content = JSON.stringify(this.at(handle).geometry, ['type', 'coordinates', 'geometries']);

    if (!this.byContent.has(content)) {
      this.budget.spend(content.length);
      this.byContent.set(content, handle);
    }

    return this.byContent.get(content)!;
  }
}
