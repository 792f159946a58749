/** Finds the layers that a query names, however it writes them. */
import { findLayer } from '../../project/lookup.ts';
import type { Layer } from '../../project/model.ts';
import { layersOf, type ProjectState } from '../../project/state.ts';
import { matching } from '../../project/titles.ts';
import { tablesAmong, tokenize, type Token } from '../../sql-text.ts';
import { fold } from '../../text.ts';

/** In a name without quotes. */
const MAX_NAME_TOKENS = 24;

/** A name, from its first token to its last. */
interface Mention {
  name: string;
  first: number;
  last: number;
}

export const namesOf = ({ id, fullTitle, title }: Layer) => [title, fullTitle, id];

/** Spaces count, or `FROM school s` would name the layer "schools". */
const spelling = (name: string) =>
  name
    .replace(/\s*[/\\]+\s*/g, '/')
    .split(/\s+/)
    .map(fold)
    .join(' ');

/** For each token, the one that closes the brackets that it is in. An opening bracket is inside. */
function endsOf(tokens: Token[]): number[] {
  const ends: number[] = [];
  const open: number[] = [];

  for (let at = tokens.length - 1; at >= 0; at--) {
    if (tokens[at]!.key === ')') open.push(at);
    ends[at] = (tokens[at]!.key === '(' ? open.pop() : open.at(-1)) ?? tokens.length;
  }

  return ends;
}

/** The tables that WITH defines, and the tokens among which each hides a layer of its name. */
function definedIn(tokens: Token[]) {
  const ends = endsOf(tokens);
  const keyAt = (at: number) => tokens[at]?.key ?? '';

  return tokens.flatMap(({ value }, at) => {
    if (!/^(WITH|RECURSIVE|,)$/.test(keyAt(at - 1))) return [];

    let next = keyAt(at + 1) === '(' ? ends[at + 1]! + 1 : at + 1;
    if (keyAt(next++) !== 'AS') return [];
    while (/^(NOT|MATERIALIZED)$/.test(keyAt(next))) next++;

    return keyAt(next) === '(' ? { name: fold(value), from: ends[next]!, to: ends[at]! } : [];
  });
}

class Names {
  readonly tokens: Token[];
  private readonly spellings: Set<string>;

  constructor(
    private readonly sql: string,
    layers: readonly Layer[],
  ) {
    this.tokens = tokenize(sql);
    this.spellings = new Set(layers.flatMap(namesOf).map(spelling));
  }

  /** The table that starts at a token, unless it is a subquery or a function. */
  tableAt(first: number): Mention | undefined {
    const { tokens } = this;
    const token = tokens[first];
    if (token?.kind === 'name' || token?.kind === 'string')
      return { name: token.value, first, last: first };

    const known = this.longest(first, Math.min(first + MAX_NAME_TOKENS, tokens.length) - 1, first);
    const next = tokens[(known?.last ?? first) + 1];
    if (known && next?.key !== '-') return known;
    if (token?.kind !== 'word' || (next && this.sql[next.start] === '(')) return undefined;

    // It is no layer's name, and the error should quote all of it.
    let last = first;
    while (tokens[last + 1]?.start === tokens[last]!.end && !/[,;)]/.test(tokens[last + 1]!.value))
      last++;

    return this.mention(first, last);
  }

  /** A table's name that stands without quotes before the dot at a token. */
  qualifierOf(dot: number, written: Set<string>): Mention | undefined {
    for (let first = Math.max(dot - MAX_NAME_TOKENS, 0); first < dot - 1; first++) {
      const mention = this.mention(first, dot - 1);
      if (written.has(spelling(mention.name))) return mention;
    }

    return undefined;
  }

  private longest(first: number, last: number, least: number): Mention | undefined {
    if (last < least) return undefined;

    const mention = this.mention(first, last);

    return this.spellings.has(spelling(mention.name))
      ? mention
      : this.longest(first, last - 1, least);
  }

  private mention(first: number, last: number): Mention {
    return { name: this.sql.slice(this.tokens[first]!.start, this.tokens[last]!.end), first, last };
  }
}

/** The query with each layer's name in quotes, and how it writes each layer that it reads. */
export function layersIn(sql: string, state: ProjectState) {
  const all = layersOf(state);
  const names = new Names(sql, all);
  const { tokens } = names;
  const defined = definedIn(tokens);
  const written = new Map<Layer, string[]>();
  const quoted: Mention[] = [];

  for (const at of tablesAmong(tokens)) {
    const mention = at > (quoted.at(-1)?.last ?? -1) && names.tableAt(at);
    if (!mention) continue;

    const isKnown = matching(all, mention.name).length > 0;
    const isHidden = ({ name, from, to }: (typeof defined)[number]) =>
      name === fold(mention.name) && (!isKnown || (from < at && at < to));
    if (defined.some(isHidden)) continue;

    const byId = isKnown ? undefined : all.find(({ id }) => fold(id) === fold(mention.name));
    const layer = byId ?? findLayer(state, mention.name);

    written.set(layer, [...(written.get(layer) ?? []), mention.name]);
    quoted.push(mention);
  }

  const spellings = new Set([...written.keys()].flatMap(namesOf).map(spelling));
  const qualifiers = tokens.flatMap(
    ({ key }, at) => (key === '.' && names.qualifierOf(at, spellings)) || [],
  );
  let [text, done] = ['', 0];

  for (const { name, first, last } of [...quoted, ...qualifiers].sort(
    (a, b) => a.first - b.first,
  )) {
    if (tokens[first]!.start < done) continue;

    text += `${sql.slice(done, tokens[first]!.start)}"${name.replaceAll('"', '""')}"`;
    done = tokens[last]!.end;
  }

  return { sql: text + sql.slice(done), written };
}
