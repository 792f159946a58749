import type { Bbox, Position } from '../../../../data/contract.ts';
import { widened, wrapLongitude } from '../../../../ellipsoid.ts';
import { framing, moved } from '../../../../project/shots.ts';
import type { Ui } from '../ui.ts';

/** Of a shape's size, on each side: it then lies clear of the panel. */
const MARGIN = 0.6;

function boxOf(points: readonly Position[]): Bbox {
  const start = points[0]!.longitude;
  const easts = points.map(({ longitude }) => start + wrapLongitude(longitude - start));
  const norths = points.map(({ latitude }) => latitude);
  const [west, east] = [Math.min(...easts), Math.max(...easts)].map(wrapLongitude);

  return [west!, Math.min(...norths), east!, Math.max(...norths)];
}

/** Brings one point under the crosshair, or all of a shape into view. */
export function showPoints({ session: { display } }: Ui, points: readonly Position[]): void {
  const { pose } = display.view;

  void display.fly(
    points.length === 1 ? moved(pose, { to: points[0] }) : framing(widened(boxOf(points), MARGIN)),
  );
}
