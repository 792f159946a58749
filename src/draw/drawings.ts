import { atMost } from '../abort.ts';
import { SLOW_LOAD_MS } from '../limits.ts';
import { Shelf } from '../shelf.ts';
import { DrawingSchema, type Drawing, type Kind, type StoredDrawing } from './drawing.ts';
import type { DrawingsLayer, LayerParts } from './layer.ts';

/** A project's drawings, and the layer that shows them. That layer's code loads with the first one. */
export class Drawings {
  readonly shelf: Shelf<StoredDrawing>;
  /** What a click on the map draws. */
  mode?: Kind;
  /** The id of the drawing that the user is editing. */
  selected?: string;
  /** Resolves when the screen is ready for the mode. */
  onMode?: () => Promise<void>;
  private listed?: { from: unknown; all: Drawing[] };
  private layer?: Promise<DrawingsLayer>;
  private life?: AbortSignal;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    projectKey: string,
    private readonly parts: LayerParts,
  ) {
    this.shelf = new Shelf('drawing', projectKey, DrawingSchema);
    for (const source of [this.shelf, parts.store]) {
      source.addEventListener('change', () => void this.show());
    }
  }

  /** Oldest first, as in the layer. The same list until one changes. */
  get all(): readonly Drawing[] {
    const { items } = this.shelf;

    if (this.listed?.from !== items) {
      const all = [...items].map(([id, drawing]) => ({ id, ...drawing }));
      const keyOf = ({ created, id }: Drawing) => created + id;

      this.listed = { from: items, all: all.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1)) };
    }

    return this.listed.all;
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

  /** Changes take turns, so that each sees the names and points that the last one left. */
  inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
    const done = this.queue.then(() => this.shelf.ready).then(change);

    this.queue = Promise.allSettled([done]);

    return done;
  }

  /** Brings the layer up to date. It costs nothing when it is. */
  async show(): Promise<void> {
    const { life } = this;
    if (!life || (!this.layer && this.all.length === 0)) return;

    this.layer ??= import('./layer.ts').then(
      ({ DrawingsLayer }) => new DrawingsLayer(this, this.parts),
    );
    // Where the code cannot be fetched, the rest of the map goes on.
    await (await this.layer.catch(() => (this.layer = undefined)))?.follow(life);
  }
}
