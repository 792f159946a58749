import { isSingle } from '../../../../draw/checked.ts';
import type { Drawing } from '../../../../draw/drawing.ts';
import { chord } from '../../../../ellipsoid.ts';
import type { Pointed } from '../../../../layers/view.ts';
import { isVisible, layersOf } from '../../../../project/state.ts';
import { DRAWINGS } from '../../../../project/titles.ts';
import type { Session } from '../../session.ts';

/** In pixels. A text is hit on about as much as it covers. */
const REACH = { least: 22, perCharacter: 5, most: 100 };

export const layerOfDrawings = ({ store }: Session) =>
  layersOf(store.state).find(({ id }) => id === DRAWINGS.id);

function reachOf({ kind, name }: Drawing): number {
  const half = kind === 'text' ? name.length * REACH.perCharacter : 0;

  return Math.min(Math.max(half, REACH.least), REACH.most);
}

/** The drawing that is seen at a place. Points and texts lie over the rest. */
export async function drawingAt(session: Session, place: Pointed): Promise<Drawing | undefined> {
  const { layers, store, workspace } = session;
  const { drawn } = workspace.drawings;
  const layer = layerOfDrawings(session);
  const styled = layer && isVisible(store.state, layer) && layers.styled(layer);
  if (!styled) return undefined;

  const gapTo = ({ points }: Drawing) => chord(points[0]!, place) / place.metersPerPixel;
  const [single] = drawn
    .filter((one) => isSingle(one.kind) && gapTo(one) <= reachOf(one))
    .sort((a, b) => gapTo(a) - gapTo(b));
  if (single) return single;

  const hit = await layers
    .call((engine) => engine.pick([styled], place, place.metersPerPixel))
    .catch(() => null);

  return hit ? drawn[hit.index] : undefined;
}
