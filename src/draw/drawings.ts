import pLimit from 'p-limit';
import { atMost } from '../abort.ts';
import type { Routes } from '../fly/routes.ts';
import { SLOW_LOAD_MS } from '../limits.ts';
import { Shelf, type Owner } from '../shelf.ts';
import { DrawingSchema, type Drawing, type Kind, type StoredDrawing } from './drawing.ts';
import type { DrawingsLayer, LayerParts } from './layer.ts';
import type { Listing } from './listing.ts';

interface Parts extends LayerParts {
  routes: () => Promise<Routes>;
}

/** A project's drawings. The code that lists and shows them loads with the first one. */
export class Drawings {
  readonly shelf: Shelf<StoredDrawing>;
  /** What a click on the map draws. */
  mode?: Kind;
  /** The id of the drawing that the user is editing. */
  selected?: string;
  /** Resolves when the screen is ready for the mode. */
  onMode?: () => Promise<void>;
  onChange?: () => void;
  private loading?: Promise<{ listing: Listing; layer: DrawingsLayer }>;
  private listing?: Listing;
  private life?: AbortSignal;
  private readonly queue = pLimit(1);

  constructor(
    owner: Owner,
    private readonly parts: Parts,
  ) {
    this.shelf = new Shelf('drawing', owner, DrawingSchema);
    this.shelf.addEventListener('change', this.changed);
    parts.store.addEventListener('change', () => void this.show());
  }

  /** Oldest first. The same list until one changes. */
  get drawn(): readonly Drawing[] {
    return this.listing?.current.drawn ?? [];
  }

  /** The same, with the stored routes that were not drawn here, which can be edited too. */
  get all(): readonly Drawing[] {
    return this.listing?.current.all ?? [];
  }

  /** Resolves when what was stored is on the map, and follows it until `signal` aborts. */
  async open(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;

    this.life = signal;
    this.shelf.open(signal);
    await atMost(
      SLOW_LOAD_MS,
      this.shelf.ready.then(() => this.show()),
    );
  }

  /** Work on the lists takes turns, so that each sees the names and points that the last one left. */
  inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.queue(() => Promise.all([this.shelf.ready, this.load()]).then(work));
  }

  /** Brings the layer up to date. It costs nothing when it is. */
  async show(): Promise<void> {
    const { life } = this;
    if (!life || (!this.loading && this.shelf.items.size === 0)) return;

    // Where the code cannot be fetched, the rest of the map goes on.
    await (await this.load().catch(() => undefined))?.layer.follow(life);
  }

  private readonly changed = () => void this.show().then(this.onChange);

  private load() {
    const { shelf, parts } = this;
    const code = () => Promise.all([import('./layer.ts'), import('./listing.ts'), parts.routes()]);

    return (this.loading ??= code().then(([{ DrawingsLayer }, { Listing }, { stored }]) => {
      stored.addEventListener('change', this.changed);
      this.listing = new Listing(shelf, stored);

      return { listing: this.listing, layer: new DrawingsLayer(this, parts) };
    }));
  }
}
