/** The immutable state of an open project, and the changes that can be made to it. */
import { withFlag } from './kasc.ts';
import type { Basemap, Layer, Line, Project } from './model.ts';
import { readProject } from './read-project.ts';

export interface ProjectState {
  /** Where relative paths start. */
  readonly baseUrl: string;
  readonly lines: readonly Line[];
  /** Layers that hold their own data, and are not in the text. */
  readonly temporary: readonly Layer[];
  /** By layer id, where someone has switched the layer. */
  readonly visibility: Readonly<Record<string, boolean | undefined>>;
  readonly basemap?: string;
  /** 2D: the camera looks straight down. */
  readonly flat: boolean;
}

export type Change = (state: ProjectState) => ProjectState;

const projects = new WeakMap<readonly Line[], Project>();

export function projectOf({ lines, baseUrl }: ProjectState): Project {
  if (!projects.has(lines)) projects.set(lines, readProject(lines, baseUrl));

  return projects.get(lines)!;
}

/** In the order of the layer list: the file's layers, then the temporary ones. */
export function layersOf(state: ProjectState): Layer[] {
  return [...projectOf(state).layers, ...state.temporary];
}

export function isVisible(state: ProjectState, layer: Layer): boolean {
  return state.visibility[layer.id] ?? layer.on;
}

export function basemapOf(state: ProjectState): Basemap {
  const { basemaps, defaultBasemap } = projectOf(state);
  const withId = (id?: string) => basemaps.find((basemap) => basemap.id === id);

  return withId(state.basemap) ?? withId(defaultBasemap)!;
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

/** Adds a line at the end, with the file's own line ending. */
export function withLine({ id, text }: Line): Change {
  return (state) => {
    const end = state.lines.findLastIndex((line) => line.text !== '') + 1;
    const ending = state.lines[end - 1]?.text.endsWith('\r') ? '\r' : '';

    return { ...state, lines: state.lines.toSpliced(end, 0, { id, text: text + ending }) };
  };
}

/** Replaces the text. Its flags and its first basemap hold again; temporary layers stay. */
export function withLines(lines: readonly Line[]): Change {
  return (state) => ({
    ...state,
    lines,
    basemap: undefined,
    visibility: Object.fromEntries(state.temporary.map(({ id }) => [id, state.visibility[id]])),
  });
}

/** Shows exactly these of the file's layers, and writes that into their lines. */
export function withOnly(shown: ReadonlySet<string>): Change {
  return (state) => {
    const ids = new Set(projectOf(state).layers.map(({ id }) => id));
    const lines = state.lines.map((line) =>
      ids.has(line.id) ? { id: line.id, text: withFlag(line.text, shown.has(line.id)) } : line,
    );

    return { ...withLines(lines)(state), basemap: state.basemap };
  };
}
