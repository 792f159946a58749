import type { LineIds } from './line-ids.ts';
import type { Line } from './model.ts';
import type { Change, ProjectState } from './state.ts';

/** Takes over another project's temporary layers, but for its drawings. */
export function withCarried(other: ProjectState, ids: LineIds): Change {
  const isCarried = ({ id }: Line) => id.startsWith('data-layer');
  const top = other.lines.findIndex(({ held }) => !held);
  // The layers that a result was computed from stay behind, and their ids will name others.
  const carried = (lines: readonly Line[]) =>
    lines.filter(isCarried).map(({ held, ...line }) => ({
      ...line,
      held: { ...held!, ...(held!.made && { made: { ...held!.made, editions: {} } }) },
    }));

  return (state) => {
    const [above, below] = [carried(other.lines.slice(0, top)), carried(other.lines.slice(top))];
    const visibility = [...above, ...below].map(({ id }) => [id, other.visibility[id]] as const);

    visibility.forEach(([id]) => ids.again(id));

    return {
      ...state,
      lines: [...above, ...state.lines, ...below],
      visibility: { ...state.visibility, ...Object.fromEntries(visibility) },
    };
  };
}
