/**
 * Clipper's rings enclose the right ground, but may touch themselves, run along each other, or be
 * as thin as a rounding. This makes them polygons that other GIS software takes as valid.
 */
import { TOLERANCE, boxOf, closed, extentOf, side, signedArea } from './grid.ts';
import type { Point, Polygon, Ring } from './grid.ts';
import { noded, type Network } from './noding.ts';
import { indexOf, Region, surround } from './region.ts';

const FULL_TURN = 2 * Math.PI;

/** Where the edges from each vertex lead. Two that run against each other are no border. */
function exitsOf({ vertices, routes }: Network): number[][] {
  const exits = vertices.map((): number[] => []);

  for (const route of routes) {
    for (let at = 1; at < route.length; at++) {
      const [from, to] = [route[at - 1]!, route[at]!];
      const opposite = exits[to]!.indexOf(from);

      if (opposite < 0) exits[from]!.push(to);
      else exits[to]!.splice(opposite, 1);
    }
  }

  return exits;
}

/** The sharpest turn to the left keeps to one piece of ground. */
function leftmost(vertices: Point[], from: number, at: number, exits: number[]): number {
  if (exits.length === 1) return exits[0]!;

  const { x, y } = vertices[at]!;
  const angle = (to: number) => Math.atan2(vertices[to]!.y - y, vertices[to]!.x - x);
  const clockwise = (to: number) => (angle(from) - angle(to) + FULL_TURN) % FULL_TURN;

  return exits.reduce((best, exit) => (clockwise(exit) < clockwise(best) ? exit : best));
}

/** Walks round each piece of ground, and closes a ring whenever it meets its own trail. */
function retraced(network: Network): Ring[] {
  const { vertices } = network;
  const exits = exitsOf(network);
  const placeInTrail = new Int32Array(vertices.length);
  const rings: Ring[] = [];

  function walk(start: number, second: number) {
    const trail = [start];

    placeInTrail[start] = 0;
    for (let from = start, at = second; ;) {
      const place = placeInTrail[at]!;

      if (trail[place] === at) rings.push(trail.splice(place).map((vertex) => vertices[vertex]!));
      placeInTrail[at] = trail.push(at) - 1;

      // The first edge is taken off last, so that the walk ends by choosing it.
      const next = leftmost(vertices, from, at, exits[at]!);

      exits[at]!.splice(exits[at]!.indexOf(next), 1);
      if (at === start && next === second) return;

      from = at;
      at = next;
    }
  }

  exits.forEach((ends, start) => {
    while (ends.length > 0) walk(start, ends[0]!);
  });

  return rings;
}

const isWide = (ring: Ring) =>
  Math.abs(signedArea(ring)) > (extentOf(closed(ring)) * TOLERANCE) / 2;

/** Each hole goes to the smallest outline around it. */
function nested(rings: Ring[]): Polygon[] {
  const measured = rings.map((ring) => ({ ring, area: signedArea(ring) }));
  const outlines = measured.filter(({ area }) => area > 0);
  const polygons = outlines.map(({ ring }) => [ring]);
  if (outlines.length === rings.length) return polygons;

  const outlinesAt = indexOf(outlines.map(({ ring }) => boxOf(ring)));
  const regions: Region[] = [];

  for (const { ring: hole } of measured.filter(({ area }) => area < 0)) {
    // A vertex may lie on an outline. The middle of an edge does not.
    const [from, to] = hole as [Point, Point];
    const probe = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
    const box = boxOf([probe]);
    const owner = outlinesAt(box)
      .sort((a, b) => outlines[a]!.area - outlines[b]!.area)
      .find((at) => surround((regions[at] ??= new Region([outlines[at]!.ring])).near(box), probe));

    if (owner !== undefined) polygons[owner]!.push(hole);
  }

  return polygons;
}

const isConvex = (ring: Ring) =>
  ring.length > 2 && ring.every((point, at) => side(ring.at(at - 2)!, ring.at(at - 1)!, point) > 0);

export function polygonsOf(rings: Ring[]): Polygon[] {
  const network = rings.length === 1 && isConvex(rings[0]!) ? undefined : noded(rings, true);

  return nested((network ? retraced(network) : rings).filter(isWide));
}
