/** A drawing that is a route lives in the route store. */
import { least, range } from 'd3-array';
import type { Position } from '../../data/contract.ts';
import { DECIMALS } from '../../draw/checked.ts';
import type { Drawing } from '../../draw/drawing.ts';
import { automatic, type Route } from '../../fly/route.ts';
import { Track } from '../../fly/track.ts';
import type { ToolContext } from '../tool.ts';

/** Each point takes the height of the nearest vertex that the route had. */
function verticesOf(points: readonly Position[], old = new Float64Array(3)): Route['vertices'] {
  const starts = range(0, old.length, 3);
  const keyOf = (x: number, y: number) => `${x.toFixed(DECIMALS)} ${y.toFixed(DECIMALS)}`;
  const unmoved = new Map(starts.map((at) => [keyOf(old[at]!, old[at + 1]!), at]));

  return Float64Array.from(
    points.flatMap(({ longitude, latitude }) => {
      const gap = (at: number) => (old[at]! - longitude) ** 2 + (old[at + 1]! - latitude) ** 2;
      const nearest = unmoved.get(keyOf(longitude, latitude)) ?? least(starts, gap)!;

      return [longitude, latitude, old[nearest + 2]!];
    }),
  );
}

/** A new one is flown at the height and speed that suit its length. */
function newRoute({ points }: Drawing): Route {
  const vertices = verticesOf(points);
  const { speed, agl: height } = automatic(new Track(vertices).length);

  return { vertices, isAbsolute: false, settings: { speed, height }, origin: {} };
}

/** After a change of name, the old route is still there. Undefined if the route is as it was. */
export async function storeRoute(drawing: Drawing, old: Drawing | undefined, context: ToolContext) {
  const { routes } = await context.flying();
  const isSameName = old?.name === drawing.name;
  if (isSameName && old.points === drawing.points) return undefined;

  const was = old && routes.storedAs(old.name);
  const route = was
    ? {
        ...was,
        settings: routes.find(old.name).settings,
        ...(old.points !== drawing.points && {
          vertices: verticesOf(drawing.points, was.vertices),
        }),
      }
    : newRoute(drawing);
  const written = await routes.set(drawing.name, route, isSameName);

  return { ...written, added: routes.stored.items.get(written.name)!.added };
}

export async function dropRoute({ name }: Drawing, context: ToolContext) {
  return (await context.flying()).routes.set(name, undefined, true);
}
