/** The immutable state of an open project, and the changes that can be made to it. */
import { parseLine, printLines } from './kasc.ts';
import { withFlag } from './line-edits.ts';
import type { Basemap, Layer, Line, Project } from './model.ts';
import { readProject } from './read-project.ts';
import type { SceneSettings } from './scene.ts';

export interface ProjectState {
  /** Where relative paths start. */
  readonly baseUrl: string;
  readonly lines: readonly Line[];
  /** By layer id, where someone has switched the layer. */
  readonly visibility: Readonly<Record<string, boolean | undefined>>;
  readonly basemap?: string;
  /** 2D: the camera looks straight down. */
  readonly flat: boolean;
  readonly scene: Readonly<Partial<SceneSettings>>;
  /** The states before and after a change that is for this visit only. */
  readonly lent?: { own: ProjectState; shown: ProjectState };
}

export type Change = (state: ProjectState) => ProjectState;

const projects = new WeakMap<readonly Line[], Project>();

export function projectOf({ lines, baseUrl }: ProjectState): Project {
  if (!projects.has(lines)) projects.set(lines, readProject(lines, baseUrl));

  return projects.get(lines)!;
}

/** From the top down, temporary layers included. */
export function layersOf(state: ProjectState): Layer[] {
  return projectOf(state).stack;
}

const authoredLayers = new WeakMap<Line, Layer | undefined>();

/** The layer as the site or an author declared it, before any tool changed its line. */
export function authoredLayer({ lines, baseUrl }: ProjectState, id: string): Layer | undefined {
  const line = lines.find((one) => one.id === id);
  if (!line) return undefined;

  if (!authoredLayers.has(line)) {
    authoredLayers.set(
      line,
      readProject([{ ...line, text: line.authored ?? line.text }], baseUrl).stack[0],
    );
  }

  return authoredLayers.get(line);
}

/** The project as a `.kasc` file. */
export function textOf({ lines }: ProjectState): string {
  return printLines(lines);
}

/** The lines of that file, but for the empty one after its last line break. */
export function fileLines({ lines }: ProjectState): Line[] {
  const printed = lines.filter(({ held }) => !held);

  return printed.at(-1)?.text === '' ? printed.slice(0, -1) : printed;
}

export function isVisible(state: ProjectState, layer: Layer): boolean {
  return state.visibility[layer.id] ?? layer.on;
}

export function basemapOf(state: ProjectState): Basemap {
  const { basemaps, defaultBasemap } = projectOf(state);
  const withId = (id?: string) => basemaps.find((basemap) => basemap.id === id);

  return withId(state.basemap) ?? withId(defaultBasemap)!;
}

/** Makes a change, such as a link's, that is never kept as the user's edits nor replaces them. */
export function forVisit(change: Change): Change {
  return (own) => {
    const shown = change(own);

    return shown === own ? own : { ...shown, lent: { own, shown } };
  };
}

/** The other members of the layer's exclusive group. */
export function rivalsOf(state: ProjectState, layer: Layer): Layer[] {
  return layersOf(state).filter(
    (other) =>
      layer.exclusive && other.exclusive && other.group === layer.group && other.id !== layer.id,
  );
}

/** Shows or hides a layer. Showing it hides the rest of its exclusive group. */
export function withVisibility(layer: Layer, visible: boolean): Change {
  return (state) => {
    const hidden = visible ? rivalsOf(state, layer).filter((other) => isVisible(state, other)) : [];
    const switched = hidden.map(({ id }): [string, boolean] => [id, false]);
    if (isVisible(state, layer) !== visible) switched.push([layer.id, visible]);
    if (switched.length === 0) return state;

    return { ...state, visibility: { ...state.visibility, ...Object.fromEntries(switched) } };
  };
}

/** Adds a line at the end of the text, with the file's own line ending, or replaces that of its id. */
export function withLine({ id, text }: Line): Change {
  return (state) => {
    const end = state.lines.findLastIndex((line) => line.text !== '' && !line.held) + 1;
    const ending = state.lines[end - 1]?.text.endsWith('\r') ? '\r' : '';
    const old = state.lines.findIndex((line) => line.id === id);
    const line = { id, text: text + ending };

    return {
      ...state,
      lines: old < 0 ? state.lines.toSpliced(end, 0, line) : state.lines.with(old, line),
    };
  };
}

/** Adds the lines of temporary layers, over or under all others. */
export function withHeld(lines: readonly Line[], place: 'top' | 'bottom'): Change {
  return (state) => ({
    ...state,
    lines: place === 'top' ? [...lines, ...state.lines] : [...state.lines, ...lines],
  });
}

/** Changes one line. It may have gone meanwhile. */
export function withEdit(id: string, edit: (line: Line) => Partial<Line>): Change {
  return (state) => {
    const place = state.lines.findIndex((line) => line.id === id);
    const line = state.lines[place];
    const edited = line && { authored: line.text, ...line, ...edit(line) };

    return !edited || isSameLine(line, edited)
      ? state
      : { ...state, lines: state.lines.with(place, edited) };
  };
}

export function isSameLine(a?: Line, b?: Line): boolean {
  return a?.text === b?.text && a?.geocoded === b?.geocoded;
}

/** Where a layer's lines begin and end. Those of its legend follow its own. */
function spanOf(lines: readonly Line[], { id }: Layer): [start: number, end: number] {
  const start = lines.findIndex((line) => line.id === id);
  let end = start + 1;
  while (parseLine(lines[end]?.text ?? '')?.type === 'legendnode') end++;

  return [start, end];
}

export function withMove(layer: Layer, side: 'above' | 'below', other: Layer): Change {
  return (state) => {
    if (layer.id === other.id) return state;

    const lines = [...state.lines];
    const [start, end] = spanOf(lines, layer);
    const moved = lines.splice(start, end - start);
    const place = spanOf(lines, other)[side === 'above' ? 0 : 1];

    return place === start ? state : { ...state, lines: lines.toSpliced(place, 0, ...moved) };
  };
}

/** Replaces the text. Its flags and its first basemap hold again; temporary layers stay. */
export function withLines(text: readonly Line[], isAuthored: boolean): Change {
  return (state) => {
    const held = state.lines.filter((line) => line.held);
    const top = layersOf(state).findIndex(({ type }) => type !== 'data');
    const above = top < 0 ? held.length : top;
    const before = new Map(state.lines.map((line) => [line.id, line]));
    const lines = text.map((line) => {
      const old = before.get(line.id);

      return {
        ...line,
        geocoded: old?.geocoded,
        ...(old && !isAuthored && { authored: old.authored ?? old.text }),
      };
    });

    return {
      ...state,
      lines: [...held.slice(0, above), ...lines, ...held.slice(above)],
      basemap: undefined,
      visibility: Object.fromEntries(held.map(({ id }) => [id, state.visibility[id]])),
    };
  };
}

/** Makes the state like `other`. Temporary layers stay. */
export function withEditsOf(other: ProjectState): Change {
  const { baseUrl, lines, basemap, flat, scene } = other;

  return (state) => {
    const next = withLines(lines, true)(state);
    const visibility = { ...next.visibility, ...other.visibility };

    return { ...next, baseUrl, visibility, basemap, flat, scene };
  };
}

/** Whether the map differs from `base`, such as the site's file, by more than temporary layers. */
export function isEdited(base: ProjectState, state: ProjectState): boolean {
  return (
    state.flat !== base.flat ||
    JSON.stringify(state.scene) !== JSON.stringify(base.scene) ||
    basemapOf(state).id !== basemapOf(base).id ||
    projectOf(state).layers.some((layer) => isVisible(state, layer) !== isVisible(base, layer)) ||
    (state.lines !== base.lines && textOf(state) !== textOf(base))
  );
}

/** Shows exactly these of the file's layers, and writes that into their lines. */
export function withOnly(shown: ReadonlySet<string>): Change {
  return (state) => {
    const ids = new Set(projectOf(state).layers.map(({ id }) => id));
    const lines = state.lines.map((line) =>
      ids.has(line.id) ? { ...line, text: withFlag(line.text, shown.has(line.id)) } : line,
    );

    const visibility = Object.entries(state.visibility).filter(([id]) => !ids.has(id));

    return { ...state, lines, visibility: Object.fromEntries(visibility) };
  };
}
