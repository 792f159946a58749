import * as v from 'valibot';
import { readAll, write } from './storage.ts';

/**
 * A project's stored items of one kind. Each is a record of its own, so two tabs never write over
 * each other's, and each tab hears of the other's changes. Fires `change`.
 */
export class Shelf<Item> extends EventTarget {
  /** By id. A new map after each change. */
  items: ReadonlyMap<string, Item> = new Map();
  /** False once a write has failed: the items then last only until the page closes. */
  isSaving = true;
  /** What was stored has been read. */
  ready = Promise.resolve();
  private readonly prefix: string;
  private channel?: BroadcastChannel;
  /** Reads and writes take turns, so that a slow read cannot bring back what was just removed. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    kind: string,
    projectKey: string,
    private readonly schema: v.GenericSchema<unknown, Item>,
  ) {
    super();

    this.prefix = JSON.stringify([kind, projectKey]);
  }

  /** Reads the items, and follows other tabs and other maps of the page until `signal` aborts. */
  open(signal: AbortSignal): void {
    const channel = (this.channel = new BroadcastChannel(`kasugai ${this.prefix}`));

    channel.onmessage = () => void this.inTurn(() => this.read());
    signal.addEventListener('abort', () => {
      channel.close();
      if (this.channel === channel) this.channel = undefined;
    });
    this.ready = this.inTurn(() => this.read());
  }

  /** Keeps an item, or removes it for undefined. Resolves when it is written and in `items`. */
  set(id: string, item: Item | undefined): Promise<void> {
    return this.setAll([[id, item]]);
  }

  /** The same for several, which count as one change. */
  setAll(changes: readonly (readonly [id: string, item: Item | undefined])[]): Promise<void> {
    return this.inTurn(async () => {
      const items = new Map(this.items);
      const saved = await Promise.all(changes.map(([id, item]) => write(this.prefix + id, item)));

      this.isSaving &&= !saved.includes(false);
      this.channel?.postMessage(null);
      for (const [id, item] of changes) {
        if (item === undefined) items.delete(id);
        else items.set(id, item);
      }
      this.show(items);
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);

    this.queue = Promise.allSettled([done]);

    return done;
  }

  /** A record that does not fit the schema is left in storage, and not shown. */
  private async read() {
    const items = new Map<string, Item>();

    for (const [key, value] of await readAll(this.prefix)) {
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
