import { UNDO_DEPTH } from '../limits.ts';
import type { Pose } from './camera.ts';
import type { Layer, Line } from './model.ts';
import { isVisible, layersOf, rivalsOf, type Change, type ProjectState } from './state.ts';

interface Edit {
  before: ProjectState;
  after: ProjectState;
}

/** What one undo reverses: a single call, or all the calls of one turn. */
export interface Step {
  id: string;
  byModel: boolean;
  edits: Edit[];
  /** Where the camera was before the turn first moved it. */
  camera?: Pose;
}

const isSame = (a?: Line | Layer, b?: Line | Layer) =>
  a === b || (!!a && !!b && 'text' in a && 'text' in b && a.text === b.text);

/** Takes an edit out of a list that may have been edited since. Later edits of an item win. */
function revertList<Item extends Line | Layer>(
  current: readonly Item[],
  before: readonly Item[],
  after: readonly Item[],
): readonly Item[] {
  if (before === after) return current;
  if (current === after) return before;

  const byId = (items: readonly Item[]) => new Map(items.map((item) => [item.id, item]));
  const [now, was, became] = [byId(current), byId(before), byId(after)];

  const restored = before.flatMap((item) =>
    isSame(now.get(item.id), became.get(item.id)) ? item : (now.get(item.id) ?? []),
  );

  // What was added since goes back in after its nearest neighbour that is still there.
  let position = 0;
  for (const item of current) {
    if (was.has(item.id) || became.has(item.id)) {
      position = restored.findIndex(({ id }) => id === item.id) + 1 || position;
    } else {
      restored.splice(position++, 0, item);
    }
  }

  return restored;
}

function revert({ before, after }: Edit, current: ProjectState): ProjectState {
  const unlessChanged = <T>(now: T, was: T, became: T) => (now === became ? was : now);
  const ids = Object.keys({ ...before.visibility, ...after.visibility, ...current.visibility });

  return {
    ...current,
    lines: revertList(current.lines, before.lines, after.lines),
    temporary: revertList(current.temporary, before.temporary, after.temporary),
    basemap: unlessChanged(current.basemap, before.basemap, after.basemap),
    flat: unlessChanged(current.flat, before.flat, after.flat),
    visibility: Object.fromEntries(
      ids.map((id) => [
        id,
        unlessChanged(current.visibility[id], before.visibility[id], after.visibility[id]),
      ]),
    ),
  };
}

/** The change that reverses a step, and leaves what others have changed since. */
export function reversal({ edits }: Step): Change {
  return (current) => {
    const state = edits.reduceRight((partial, edit) => revert(edit, partial), current);
    const original = edits[0]?.before ?? current;

    // A member of an exclusive group does not come back beside one that was chosen since.
    const isLaterChoice = (layer: Layer) => isVisible(state, layer) && !isVisible(original, layer);
    const displaced = layersOf(state)
      .filter((layer) => !isVisible(current, layer) && rivalsOf(state, layer).some(isLaterChoice))
      .map(({ id }): [string, boolean] => [id, false]);

    return { ...state, visibility: { ...state.visibility, ...Object.fromEntries(displaced) } };
  };
}

/** The steps that can be undone, oldest first. */
export class History {
  private steps: Step[] = [];

  /** The step with this id, begun if there is none. */
  step(id: string, byModel: boolean): Step {
    const found = this.steps.find((step) => step.id === id);
    if (found) return found;

    const step = { id, byModel, edits: [] };
    this.steps = [...this.steps, step].slice(-UNDO_DEPTH);

    return step;
  }

  /** Removes and returns the latest step that passes the test. */
  take(test: (step: Step) => boolean): Step | undefined {
    const found = this.steps.findLast(test);
    this.steps = this.steps.filter((step) => step !== found);

    return found;
  }
}
