/** Lays overrides over a site's file that may have changed since. Where both changed, the site wins. */
import { parseLine } from './kasc.ts';
import { withFlag, withOptions, withQuery } from './line-edits.ts';
import type { LineIds } from './line-ids.ts';
import type { Line } from './model.ts';
import type { Override, OverrideOf, Overrides } from './overrides-format.ts';
import { digest, Marks } from './overrides-marks.ts';
import { withScene } from './scene.ts';
import {
  basemapOf,
  fileLines,
  projectOf,
  withEditsOf,
  type Change,
  type ProjectState,
} from './state.ts';

export type Rewrite = OverrideOf<'text' | 'query' | 'flag' | 'option'>;

export interface Laid {
  /** The site's file with the overrides. Its URLs have not been cleared. */
  state: ProjectState;
  /** Puts that in place of all other edits. Temporary layers stay. */
  change: Change;
  /** What no longer applies. What the site has since taken over is not among it. */
  skipped: Override[];
  addedIds: string[];
}

/** Undefined if the line has something else there than it had when the override was made. */
function rewritten(text: string, edit: Exclude<Rewrite, { kind: 'text' }>): string | undefined {
  const line = parseLine(text);
  if (!line) return undefined;
  if (edit.kind === 'flag') return withFlag(text, edit.value);

  const now = (edit.kind === 'query' ? line.values[0] : line.options.get(edit.key)) ?? '';
  if (now === edit.value) return text;
  if ((now && digest(now)) !== edit.was) return undefined;

  try {
    return edit.kind === 'query'
      ? withQuery(text, edit.value)
      : withOptions(text, { [edit.key]: edit.value });
  } catch {
    // It would not read back as one field.
    return undefined;
  }
}

/** A whole text comes first, and holds only for a line that the site has not changed. */
export function withRewrites(original: string, edits: readonly Rewrite[], isUnchanged = true) {
  const whole = edits.find(({ kind }) => kind === 'text') as OverrideOf<'text'> | undefined;
  const refused: Override[] = [];
  let text = original;

  if (whole && isUnchanged) text = whole.value + (original.endsWith('\r') ? '\r' : '');
  else if (whole && whole.value.trim() !== original.trim()) refused.push(whole);

  for (const edit of edits) {
    const next = edit.kind === 'text' ? text : rewritten(text, edit);

    if (next === undefined) refused.push(edit);
    else text = next;
  }

  return { text, refused };
}

class Laying {
  readonly skipped: Override[] = [];
  readonly visibility: Record<string, boolean> = {};
  /** The ids of added lines, by those that they had. */
  readonly addedIds = new Map<string, string>();
  private readonly marks: Marks;
  private readonly places: Map<Line | undefined, number>;
  private readonly rewrites = new Map<Line, Rewrite[]>();
  /** Removed or moved. */
  private readonly lifted = new Set<Line>();
  /** By the line that they stand before. */
  private readonly placed = new Map<Line | undefined, { line: Line; rank: number }[]>();

  constructor(private readonly site: ProjectState) {
    this.marks = Marks.of(site.lines);
    this.places = new Map(fileLines(site).map((line, place) => [line, place]));
  }

  edit(edit: Extract<Override, { line: string }>) {
    const line = this.marks.find(edit.line);

    if (!line) {
      if (edit.kind !== 'remove') this.skipped.push(edit);
    } else if (edit.kind === 'show') {
      this.visibility[line.id] = edit.value;
    } else if (edit.kind === 'remove') {
      if (this.marks.isUnchanged(edit.line)) this.lifted.add(line);
      else this.skipped.push(edit);
    } else if (edit.kind === 'move') {
      this.move(line, edit);
    } else {
      this.rewrites.set(line, [...(this.rewrites.get(line) ?? []), edit]);
    }
  }

  add(edit: OverrideOf<'add'>, ids: Pick<LineIds, 'again'>) {
    const namesakes = this.marks.namesakes(edit.value);

    if (namesakes.length > (edit.namesakes ?? 0)) {
      if (!namesakes.some(({ text }) => text.trim() === edit.value.trim())) this.skipped.push(edit);
      return;
    }

    const ending = this.site.lines[0]?.text.endsWith('\r') ? '\r' : '';
    const line = { id: ids.again(edit.id, edit.value), text: edit.value + ending };

    this.addedIds.set(edit.id, line.id);
    if (edit.shown !== undefined) this.visibility[line.id] = edit.shown;
    this.place(line, edit);
  }

  lines(): Line[] {
    const own = fileLines(this.site);
    const before = (line?: Line) =>
      (this.placed.get(line) ?? []).sort((a, b) => b.rank - a.rank).map((one) => one.line);
    const ordered = [
      ...own.flatMap((line) => [...before(line), ...(this.lifted.has(line) ? [] : [line])]),
      ...before(),
    ];

    return [...ordered.map((line) => this.rewrite(line)), ...this.site.lines.slice(own.length)];
  }

  private rewrite(line: Line): Line {
    const edits = this.rewrites.get(line);
    if (!edits) return line;

    const whole = edits.find(({ kind }) => kind === 'text');
    const { text, refused } = withRewrites(
      line.text,
      edits,
      this.marks.isUnchanged(whole?.line ?? ''),
    );

    this.skipped.push(...refused);

    return { ...line, text, authored: line.text };
  }

  private move(line: Line, edit: OverrideOf<'move'>) {
    const placeOf = (mark?: string) => this.places.get(this.marks.find(mark));
    const place = this.places.get(line) ?? NaN;
    const [after = -1, before = Infinity] = [placeOf(edit.wasAfter), placeOf(edit.wasBefore)];
    const hasTarget = !edit.before || placeOf(edit.before) !== undefined;

    if (hasTarget && after < place && place < before && !this.lifted.has(line)) {
      this.lifted.add(line);
      this.place(line, edit);
    } else {
      this.skipped.push(edit);
    }
  }

  private place(line: Line, { before, rank }: OverrideOf<'add' | 'move'>) {
    const found = this.marks.find(before);
    const anchor = this.places.has(found) ? found : undefined;

    if (!this.placed.has(anchor)) this.placed.set(anchor, []);
    this.placed.get(anchor)!.push({ line, rank });
  }
}

const numberIn = (id: string) => Number(/\d+$/.exec(id)?.[0]);

/** `site` is `store.site`, and `ids` is `store.ids`. */
export function layOver(
  site: ProjectState,
  { edits }: Overrides,
  ids: Pick<LineIds, 'again'>,
): Laid {
  const laying = new Laying(site);
  const { skipped, visibility, addedIds } = laying;
  const all = <Kind extends Override['kind']>(kind: Kind) =>
    edits.filter((edit): edit is OverrideOf<Kind> => edit.kind === kind);

  for (const edit of edits) if ('line' in edit) laying.edit(edit);
  for (const edit of all('add').sort((a, b) => numberIn(a.id) - numberIn(b.id)))
    laying.add(edit, ids);

  let state: ProjectState = {
    ...site,
    lines: laying.lines(),
    visibility,
    flat: all('flat').length > 0,
  };

  // Only a built-in id stands for itself. Any other would be that of whichever line has it today.
  const idOf = (name: string) =>
    addedIds.get(name) ?? Marks.of(site.lines).find(name)?.id ?? /^[^.]*[^.\d]$/.exec(name)?.[0];

  for (const edit of all('scene')) {
    const named = edit.value.terrainSource;
    const terrainSource = named && idOf(named);

    if (named && !terrainSource) skipped.push(edit);
    else state = withScene({ ...edit.value, ...(named && { terrainSource }) })(state);
  }
  for (const edit of all('basemap')) {
    const chosen = projectOf(state).basemaps.find(({ id }) => id === idOf(edit.value));

    if (chosen && digest(basemapOf(site).fullTitle) === edit.was)
      state = { ...state, basemap: chosen.id };
    else if (chosen?.id !== basemapOf(state).id) skipped.push(edit);
  }

  return { state, change: withEditsOf(state), skipped, addedIds: [...addedIds.values()] };
}

/** What `sketchOver` calls an added line. */
export const sketchedId = (id: string) => `added ${id}`;

/** To see what overrides would come to, without using up ids. */
export function sketchOver(site: ProjectState, edits: readonly Override[]): Laid {
  return layOver(site, { version: 1, edits: [...edits] }, { again: sketchedId });
}
