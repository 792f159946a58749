import { parseLine } from './kasc.ts';
import { isLayerType } from './line-types.ts';
import type { Line } from './model.ts';

function prefixOf(text: string): string {
  const type = parseLine(text)?.type ?? '';
  if (type === 'base') return 'inspector-base';

  return isLayerType(type) ? 'inspector-layer' : 'line';
}

/** A project has one of each, whatever it says. */
const SINGLE_TYPES = ['title', 'background'];

/** What makes a new line the same as an old one, from the strongest likeness down. */
export function likenessesOf(text: string): string[] {
  const { type = '', title, values = [] } = parseLine(text) ?? {};
  const kind = isLayerType(type) ? 'layer' : type;

  return [text.trim(), SINGLE_TYPES.includes(type) ? '' : title, values[0]].map(
    (likeness) => `${kind} ${likeness ?? text.trim()}`,
  );
}

const STRENGTHS = [0, 1, 2];

/** Hands out ids that are never used twice in a visit. */
export class LineIds {
  private readonly counts = new Map<string, number>();

  next(prefix: string): string {
    const count = this.counts.get(prefix) ?? 0;
    this.counts.set(prefix, count + 1);

    return `${prefix}-${count}`;
  }

  /** The id that a line had in another visit, if it is still free. A layer's own colour goes by it. */
  again(id: string, text?: string): string {
    const prefix = text === undefined ? id.replace(/-\d+$/, '') : prefixOf(text);
    const number = Number(id.slice(prefix.length + 1));

    if (number > (this.counts.get(prefix) ?? 0)) this.counts.set(prefix, number);

    return this.next(prefix);
  }

  /** Ids for `texts`. A line that has the text, title or URL of one in `previous` inherits its id. */
  assign(texts: readonly string[], previous: readonly Line[] = []): Line[] {
    const ids = new Map<number, string>();
    const taken = new Set<string>();

    for (const strength of STRENGTHS) {
      const keyOf = (text: string) => likenessesOf(text)[strength]!;
      const free = new Map<string, string[]>();

      for (const { id, text } of previous.filter(({ held }) => !held).reverse()) {
        const key = keyOf(text);

        if (!free.has(key)) free.set(key, []);
        if (!taken.has(id)) free.get(key)!.push(id);
      }
      for (const [index, text] of texts.entries()) {
        const id = ids.has(index) ? undefined : free.get(keyOf(text))?.pop();
        if (!id) continue;

        ids.set(index, id);
        taken.add(id);
      }
    }

    return texts.map((text, index) => ({ id: ids.get(index) ?? this.next(prefixOf(text)), text }));
  }
}
