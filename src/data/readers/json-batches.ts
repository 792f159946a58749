import { parsedOrNothing } from './json.ts';

/** Small enough that what a batch allocates dies young, which costs the collector nothing. */
const BATCH_CHARACTERS = 128 * 1024;
/** How far into a file its list of features is looked for. */
const HEAD_CHARACTERS = 64 * 1024;
const LIST_OPENING = /^\s*\[|"features"\s*:\s*\[/;
/** An item's text up to the end of its first key, and of its type if that comes first. */
const ITEM_OPENING = /^\s*(\{\s*"[^"]*"(\s*:\s*"Feature")?)/;

/**
 * Parses the features of a GeoJSON text while the rest is still arriving.
 *
 * It guesses where a feature begins, from how the first one did, and lets `JSON.parse` be the
 * judge: the text before a cut parses as a list only if the cut lies between two of the list's
 * items. After a wrong guess it waits for twice the text, so no file costs more than linear time.
 */
export class JsonBatches {
  /** The document as far as its list, which is left empty. Set before any item is returned. */
  opening: unknown;
  /** The text up to the bracket that opens the list; empty until that is found. */
  private head = '';
  private pending = '';
  private nextAttempt = BATCH_CHARACTERS;

  /** Takes more text. Returns the items that it could complete. */
  push(text: string): unknown[] {
    this.pending += text;
    if (this.pending.length < this.nextAttempt) return [];

    const items = this.head || this.findHead() ? this.cut() : [];
    this.nextAttempt = Math.max(BATCH_CHARACTERS, this.pending.length * 2);

    return items;
  }

  /** The document without the items that `push` returned. */
  get rest(): string {
    return this.head + this.pending;
  }

  private findHead(): boolean {
    const opening = LIST_OPENING.exec(this.pending.slice(0, HEAD_CHARACTERS));
    if (!opening) return false;

    const head = this.pending.slice(0, opening.index + opening[0].length);
    this.opening = parsedOrNothing(`${head}]}`) ?? parsedOrNothing(`${head}]`);
    if (!this.opening) return false;

    this.head = head;
    this.pending = this.pending.slice(head.length);

    return true;
  }

  private cut(): unknown[] {
    const comma = this.lastSeparator();
    const items = comma > 0 ? parsedOrNothing(`[${this.pending.slice(0, comma)}]`) : undefined;
    if (!Array.isArray(items)) return [];

    this.pending = this.pending.slice(comma + 1);

    return items;
  }

  /** The last comma that is followed by what the first item began with; -1 if there is none. */
  private lastSeparator(): number {
    const { pending } = this;
    const opening = ITEM_OPENING.exec(pending)?.[1];
    if (!opening) return -1;

    for (let at = pending.lastIndexOf(opening); at > 0; at = pending.lastIndexOf(opening, at - 1)) {
      const before = pending.slice(0, at).trimEnd();

      if (before.endsWith(',')) return before.length - 1;
    }

    return -1;
  }
}
