import pLimit from 'p-limit';
import * as v from 'valibot';
import type { Mode } from './elements/bus.ts';
import { isFirstToWrite, readAll, write } from './storage.ts';

/** Whose items they are. */
export interface Owner {
  editsKey: string;
  element: EventTarget & { readonly mode: Mode };
}

/**
 * A project's stored items of one kind. Each is a record of its own, so two tabs never write over
 * each other's, and each tab hears of the other's changes. A kiosk neither reads nor writes them, so
 * that nothing of one passer-by's is left for the next. Fires `change`.
 */
export class Shelf<Item> extends EventTarget {
  /** By id. A new map after each change. */
  items: ReadonlyMap<string, Item> = new Map();
  /** False in a kiosk, and once a write has failed: the items then last until the page closes. */
  isSaving = true;
  /** What was stored has been read. */
  ready = Promise.resolve();
  private readonly prefix: string;
  private channel?: BroadcastChannel;
  /** Reads and writes take turns, so that a slow read cannot bring back what was just removed. */
  private readonly inTurn = pLimit(1);
  /** As it was at the last read. */
  private isKiosk = false;

  constructor(
    kind: string,
    private readonly owner: Owner,
    private readonly schema: v.GenericSchema<unknown, Item>,
  ) {
    super();

    this.prefix = JSON.stringify([kind, owner.editsKey]);
  }

  /** Reads the items, and follows other tabs and other maps of the page until `signal` aborts. */
  open(signal: AbortSignal): void {
    if (signal.aborted) return;

    const { element } = this.owner;
    const read = () => this.inTurn(() => this.read());
    const followMode = () => this.isKiosk === (element.mode === 'kiosk') || read();
    const channel = (this.channel = new BroadcastChannel(`kasugai ${this.prefix}`));

    channel.onmessage = read;
    element.addEventListener('kasugai-context-changed', () => void followMode(), { signal });
    signal.addEventListener('abort', () => {
      channel.close();
      if (this.channel === channel) this.channel = undefined;
    });
    this.ready = read();
  }

  /** Takes an id for an item that is then `set`. False if another tab has just taken it. */
  async reserve(id: string, item: Item): Promise<boolean> {
    return this.isKiosk || isFirstToWrite(this.prefix + id, item);
  }

  /** Keeps an item, or removes it for undefined. Resolves when it is written and in `items`. */
  set(id: string, item: Item | undefined): Promise<void> {
    return this.setAll([[id, item]]);
  }

  /** The same for several, which count as one change. */
  setAll(changes: readonly (readonly [id: string, item: Item | undefined])[]): Promise<void> {
    return this.inTurn(async () => {
      const items = new Map(this.items);

      if (!this.isKiosk) {
        const saved = await Promise.all(changes.map(([id, item]) => write(this.prefix + id, item)));

        this.isSaving &&= !saved.includes(false);
        this.channel?.postMessage(null);
      }
      for (const [id, item] of changes) {
        if (item === undefined) items.delete(id);
        else items.set(id, item);
      }
      this.show(items);
    });
  }

  /** A record that does not fit the schema is left in storage, and not shown. */
  private async read() {
    const items = new Map<string, Item>();
    const wasKiosk = this.isKiosk;

    this.isKiosk = this.owner.element.mode === 'kiosk';
    if (wasKiosk && this.isKiosk) return;
    if (wasKiosk || this.isKiosk) this.isSaving = wasKiosk;

    for (const [key, value] of this.isKiosk ? [] : await readAll(this.prefix)) {
      const parsed = v.safeParse(this.schema, value);

      if (parsed.success) items.set(key.slice(this.prefix.length), parsed.output);
    }
    if (items.size + this.items.size > 0) this.show(items);
  }

  private show(items: ReadonlyMap<string, Item>) {
    this.items = items;
    this.dispatchEvent(new Event('change'));
  }
}
