/** The difference between a state and the site's file, as small data that can be stored or shared. */
import { parseLine, type Declaration } from './kasc.ts';
import { withRewrites, type Rewrite } from './overrides-lay.ts';
import type { Override, Overrides } from './overrides-format.ts';
import { digest, Marks } from './overrides-marks.ts';
import type { Line } from './model.ts';
import { basemapOf, fileLines, projectOf, type ProjectState } from './state.ts';

export { OverridesSchema, subjectOf, type Override, type Overrides } from './overrides-format.ts';
export { layOver, type Laid } from './overrides-lay.ts';
export { forVisit } from './state.ts';

/** The longest run of these numbers that rises. */
function longestRise(numbers: readonly number[]): Set<number> {
  const ends: number[] = [];
  const previous = new Map<number, number | undefined>();

  for (const number of numbers) {
    const length = ends.findLastIndex((end) => end < number) + 1;

    previous.set(number, ends[length - 1]);
    ends[length] = number;
  }

  const rise = new Set<number>();
  for (let at = ends.at(-1); at !== undefined; at = previous.get(at)) rise.add(at);

  return rise;
}

const withoutEnding = (text: string) => text.replace(/\r+$/, '');
const meaningOf = (line?: Declaration) => JSON.stringify([line?.type, line?.title, line?.values]);

/** `named` is what every override of the line starts with. */
function rewritesOf(was: string, now: string, named: Named, isVerbatim: boolean): Rewrite[] {
  if (was.trim() === now.trim()) return [];

  const [before, after] = [parseLine(was), parseLine(now)];
  const whole: Rewrite = { kind: 'text', ...named, value: withoutEnding(now) };
  if (!before || !after) return [whole];

  const edits: Rewrite[] = [];
  const [query = '', newQuery = ''] = [before.values[0], after.values[0]];

  if (before.type === 'sql' && after.type === 'sql' && query !== newQuery)
    edits.push({ kind: 'query', ...named, was: digest(query), value: newQuery });
  if (before.on !== after.on) edits.push({ kind: 'flag', ...named, value: after.on });
  for (const key of new Set([...after.options.keys(), ...before.options.keys()])) {
    const [old = '', value = ''] = [before.options.get(key), after.options.get(key)];

    if (old !== value)
      edits.push({ kind: 'option', ...named, key, was: old && digest(old), value });
  }

  const { text, refused } = withRewrites(was, edits);
  const isEnough = isVerbatim
    ? text.trim() === now.trim()
    : refused.length === 0 && meaningOf(parseLine(text)) === meaningOf(after);

  return isEnough ? edits : [whole, ...edits];
}

type Named = Record<'line' | 'title', string>;

/** How the file's lines differ: what is added, removed, moved, rewritten and switched. */
function lineOverrides(site: ProjectState, state: ProjectState, isVerbatim: boolean): Override[] {
  const marks = Marks.of(site.lines);
  const counts = ({ text }: Line) => isVerbatim || !!parseLine(text);
  const [was, now] = [fileLines(site).filter(counts), fileLines(state).filter(counts)];
  const places = new Map(was.map(({ id }, place) => [id, place]));
  const unmoved = longestRise(now.flatMap(({ id }) => places.get(id) ?? []));
  const layers = new Map(projectOf(state).layers.map((layer) => [layer.id, layer]));
  const named = ({ id, text }: Line): Named => ({
    line: marks.markOf(id)!,
    title: parseLine(text)?.title ?? text.trim(),
  });

  const edits: Override[] = [];
  let before: string | undefined;
  let rank = 0;

  // From the end, so that each line knows the unmoved one that it stands before.
  for (const { id, text } of now.toReversed()) {
    const place = places.get(id);
    const switched = state.visibility[id];
    const shown = layers.has(id) && switched !== layers.get(id)!.on ? switched : undefined;

    if (place === undefined) {
      const namesakes = marks.namesakes(text).length || undefined;
      const value = withoutEnding(text);

      edits.push({ kind: 'add', id, value, before, rank: rank++, shown, namesakes });
      continue;
    }

    const old = was[place]!;
    if (unmoved.has(place)) {
      [before, rank] = [marks.markOf(id), 0];
    } else {
      const [wasAfter, wasBefore] = [-1, 1].map((step) => marks.markOf(was[place + step]?.id));

      edits.push({ kind: 'move', ...named(old), before, rank: rank++, wasAfter, wasBefore });
    }
    if (shown !== undefined) edits.push({ kind: 'show', ...named(old), value: shown });
    if (old.text !== text) edits.push(...rewritesOf(old.text, text, named(old), isVerbatim));
  }

  const kept = new Set(now.map(({ id }) => id));
  const removed = was.filter(({ id }) => !kept.has(id));

  return [...edits, ...removed.map((line): Override => ({ kind: 'remove', ...named(line) }))];
}

function basemapOverride(site: ProjectState, state: ProjectState): Override[] {
  const { id, fullTitle } = basemapOf(state);
  if (id === projectOf(state).defaultBasemap) return [];

  const value = Marks.of(site.lines).markOf(id) ?? id;

  return [{ kind: 'basemap', title: fullTitle, value, was: digest(basemapOf(site).fullTitle) }];
}

function sceneOverrides(site: ProjectState, { scene }: ProjectState): Override[] {
  // A line's id goes by its place in the file.
  const terrainSource = Marks.of(site.lines).markOf(scene.terrainSource);

  return Object.entries({ ...scene, ...(terrainSource && { terrainSource }) }).map(
    ([key, value]) => ({ kind: 'scene', value: { [key]: value } }),
  );
}

/**
 * `site` is `store.site`. Temporary layers are left out. Comments and the layout of a line are too,
 * unless `verbatim`.
 */
export function overridesOf(
  site: ProjectState,
  state: ProjectState,
  { verbatim = false } = {},
): Overrides {
  const edits: Override[] = [
    ...lineOverrides(site, state, verbatim),
    ...basemapOverride(site, state),
    ...(state.flat ? [{ kind: 'flat' } as const] : []),
    ...sceneOverrides(site, state),
  ];

  // As JSON has it: without the fields that are undefined.
  return JSON.parse(JSON.stringify({ version: 1, edits })) as Overrides;
}
