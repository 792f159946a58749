/** Measures along geodesics. The map asks at each click, so this needs no worker. */
import { area } from 'clipper2-ts';
import geographiclib from 'geographiclib-geodesic';
import { painted } from '../../clipper.ts';
import type { Position } from '../../data/contract.ts';
import { degrees, radians } from '../../ellipsoid.ts';
import { between, travel } from '../../fly/track.ts';

const { WGS84 } = geographiclib.Geodesic;
/** Beyond about this length, a geodesic is not straight on the plane below. */
const LONGEST_STRAIGHT_METERS = 20_000;
const MAX_PARTS_OF_LEG = 50;
const STEPS_PER_METER = 10_000;
/** A smaller share of the area is rounding. */
const LEAST_LOBE = 1e-6;

const rounded = (amount: number) => Math.round(amount * 1000) / 1000;

const sum = (amounts: number[]) => amounts.reduce((all, amount) => all + amount, 0);

/** Negative if the ring runs clockwise. */
function ringArea(ring: Position[]): number {
  const polygon = WGS84.Polygon(false);
  for (const { latitude, longitude } of ring) polygon.AddPoint(latitude, longitude);

  return polygon.Compute(false, true).area!;
}

/** The outline in whole numbers on a plane that keeps distances and bearings from its first point. */
function flattened(points: Position[]) {
  return points.flatMap((from, at) => {
    const { meters, heading } = between(from, points[(at + 1) % points.length]!);
    const length = Math.min(Math.ceil(meters / LONGEST_STRAIGHT_METERS), MAX_PARTS_OF_LEG);

    return Array.from({ length }, (_, part) => {
      const seen = between(points[0]!, travel(from, heading, (meters * part) / length));
      const [reach, angle] = [seen.meters * STEPS_PER_METER, radians(seen.heading)];

      return { x: Math.round(reach * Math.sin(angle)), y: Math.round(reach * Math.cos(angle)) };
    });
  });
}

/** An outline that crosses itself encloses what the map would paint: its lobes add up, and do not cancel. */
function enclosed(points: Position[]) {
  const plain = { areaSquareMeters: rounded(Math.abs(ringArea(points))) };
  if (points.length <= 3) return plain;

  const outline = flattened(points);
  const lobes = painted([outline]);
  const simple = Math.abs(area(outline));
  if (Math.abs(sum(lobes.map(area)) - simple) <= simple * LEAST_LOBE) return plain;

  const onEarth = ({ x, y }: { x: number; y: number }) =>
    travel(points[0]!, degrees(Math.atan2(x, y)), Math.hypot(x, y) / STEPS_PER_METER);
  const areas = lobes.map((lobe) => ringArea(lobe.map(onEarth)));

  return { areaSquareMeters: rounded(sum(areas)), crossesItself: true };
}

export function measurePath(points: Position[], isClosed: boolean) {
  const ends = [...points.slice(1), ...(isClosed && points.length > 1 ? [points[0]!] : [])];
  const legs = ends.map((to, at) => between(points[at]!, to));

  return {
    lengthMeters: rounded(sum(legs.map(({ meters }) => meters))),
    ...(isClosed && enclosed(points)),
    legsMeters: legs.map(({ meters }) => rounded(meters)),
    bearingsDegrees: legs.map(({ meters, heading }) =>
      meters ? rounded((heading + 360) % 360) % 360 : null,
    ),
  };
}
