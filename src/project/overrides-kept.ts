/** What is kept of a visit's edits, and what a later visit makes of that. */
import { parseLine } from './kasc.ts';
import { allUrlsOf } from './model.ts';
import type { Override } from './overrides-format.ts';
import { isHarmless, isSweeping, lasting, uncovering } from './overrides-lasting.ts';
import { sketchedId, sketchOver, withRewrites } from './overrides-lay.ts';
import { digest, Marks } from './overrides-marks.ts';
import { overridesOf } from './overrides.ts';
import { readProject } from './read-project.ts';
import { textOf, type ProjectState } from './state.ts';

/** By `keyOf`. */
export type Keyed = Map<string, Override>;

/** Equal for overrides of the same thing, whatever they make of it. */
export function keyOf(edit: Override): string {
  if (edit.kind === 'scene') return `scene ${Object.keys(edit.value).join()}`;
  if (edit.kind === 'add') {
    const { title, values } = parseLine(edit.value) ?? { title: edit.value, values: [] };

    return `add ${edit.id} ${digest(`${title} ${values[0]}`)}`;
  }
  if (!('line' in edit)) return edit.kind;

  const [text, title] = edit.line.split('.');

  return [edit.kind, title || text, ...('key' in edit ? [edit.key] : [])].join(' ');
}

const keyed = (edits: readonly Override[]): Keyed =>
  new Map(edits.map((edit) => [keyOf(edit), edit]));

/** What has to be written, or removed for undefined, to make one set into the other. */
export function differences(before: Keyed, after: Keyed): [string, Override | undefined][] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => JSON.stringify(before.get(key)) !== JSON.stringify(after.get(key)))
    .map((key) => [key, after.get(key)]);
}

/** The user's own overrides: with a link on screen, the earlier ones and what has changed since. */
export function ownOverrides(site: ProjectState, state: ProjectState): Keyed {
  const all = (one: ProjectState) => keyed(overridesOf(site, one, { verbatim: true }).edits);
  if (!state.lent) return all(state);

  const { own, shown } = state.lent;
  const has = ({ lines }: ProjectState, id: string) => lines.some((line) => line.id === id);
  const edits = ownOverrides(site, own);
  // The lines of a file that a link named are not the site's, whatever their ids.
  if (state.baseUrl !== site.baseUrl) return edits;

  const lent = all(shown);
  const touched = new Set([...lent.values()].flatMap((edit) => ('line' in edit ? edit.line : [])));
  // These say more than the user has changed: a whole line, or a place among the link's lines.
  const isLinks = (edit: Override) =>
    edit.kind === 'add'
      ? has(shown, edit.id) && !has(own, edit.id)
      : (edit.kind === 'text' || edit.kind === 'move') && touched.has(edit.line);

  for (const [key, edit] of differences(lent, all(state))) {
    if (!edit) edits.delete(key);
    else if (!isLinks(edit)) edits.set(key, edit);
  }

  return edits;
}

/** What is to be kept of a state. */
export function toKeep(site: ProjectState, state: ProjectState, isAuthor: boolean): Keyed {
  const own = ownOverrides(site, state);

  return isAuthor ? own : keyed(lasting(site, [...own.values()]));
}

/** Any other look could flatten or fade what the new data says in its own colours. */
const OUTLIVING = ['color', 'fill', 'marker-color', 'label', 'cluster'];

/** A way of hiding a line, or some of what it says, ends when the site changes that line. */
function isOutdated(site: ProjectState, edit: Override): boolean {
  if (!('line' in edit) || edit.kind === 'remove' || edit.kind === 'move') return false;

  const marks = Marks.of(site.lines);
  const line = marks.find(edit.line);
  if (!line || marks.isUnchanged(edit.line)) return false;
  if (edit.kind === 'option' && OUTLIVING.includes(edit.key) && isHarmless(site, edit))
    return false;
  if (edit.kind === 'show') return !edit.value && !!parseLine(line.text)?.on;

  return withRewrites(line.text, [edit], false).text !== line.text;
}

/** Those that add or rewrite a line which then names a URL that may not be fetched. */
function barredAmong(
  site: ProjectState,
  edits: readonly Override[],
  mayFetch: (url: string) => boolean,
): Override[] {
  const own = new Set(site.lines.map(({ text }) => text));
  const builtIn = new Set(allUrlsOf(readProject([], site.baseUrl)));
  const isAllowed = (url: string) => builtIn.has(url) || mayFetch(url);
  const barred = new Set(
    sketchOver(site, edits)
      .state.lines.filter(({ text }) => !own.has(text))
      .filter((line) => !allUrlsOf(readProject([line], site.baseUrl)).every(isAllowed))
      .map(({ id }) => id),
  );
  const lineOf = (edit: Override) => {
    if (edit.kind === 'add') return sketchedId(edit.id);

    return 'line' in edit ? Marks.of(site.lines).find(edit.line)?.id : undefined;
  };

  return edits.filter((edit) => barred.has(lineOf(edit) ?? ''));
}

/** Tells one edition of the site's file from another. */
export const editionOf = (site: ProjectState) => digest(textOf(site));

export interface Stored {
  edit: Override;
  /** That of the file over which it was made. */
  edition?: string;
}

/** Over a later edition, an author's edits stay as far as they cannot hide what is new in it. */
function forAuthor(site: ProjectState, stored: readonly Stored[]): Override[] {
  const edition = editionOf(site);
  const made = (isNow: boolean) =>
    stored.filter((one) => (one.edition === edition) === isNow).map(({ edit }) => edit);
  const earlier = made(false).filter((edit) => !isSweeping(site, edit) && !isOutdated(site, edit));

  return [...made(true), ...uncovering(site, earlier)];
}

/** Sorts stored overrides. Those in none of the lists are for another mode. */
export function sortKept(
  site: ProjectState,
  stored: readonly Stored[],
  isAuthor: boolean,
  mayFetch: (url: string) => boolean,
) {
  const all = stored.map(({ edit }) => edit);
  const ended = all.filter((edit) => isHarmless(site, edit) && isOutdated(site, edit));
  const current = all.filter((edit) => !ended.includes(edit));
  const wanted = new Set(isAuthor ? forAuthor(site, stored) : lasting(site, current));
  const barred = new Set(barredAmong(site, [...wanted], mayFetch));

  return {
    edits: [...wanted].filter((edit) => !barred.has(edit)),
    outdated: isAuthor ? all.filter((edit) => !wanted.has(edit)) : ended,
    barred: [...barred],
  };
}
