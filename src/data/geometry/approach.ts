/** Finds where the edges and points of two trees come closest, looking only where they could. */
import { orient2d } from 'robust-predicates';
import { TURN } from './antimeridian.ts';
import { clamp } from './box.ts';
import { chordWithin, metersApart } from './geodesic.ts';
import { Piece, type Strip } from './strips.ts';

/** A piece of an edge that bows by no more than this is measured as a straight line. */
const STRAIGHT_METERS = 1e-3;
/** Keeps rounding from ruling out edges that touch. */
const SLACK_METERS = 1e-4;

/** How far along `a` its line comes closest to that of `b`. */
function closestShare(a: Strip, b: Strip): number {
  const aa = a.dx * a.dx + a.dy * a.dy + a.dz * a.dz;
  if (aa === 0) return 0;

  const bb = b.dx * b.dx + b.dy * b.dy + b.dz * b.dz;
  const ab = a.dx * b.dx + a.dy * b.dy + a.dz * b.dz;
  const towardB = (b.x - a.x) * a.dx + (b.y - a.y) * a.dy + (b.z - a.z) * a.dz;
  const towardA = (a.x - b.x) * b.dx + (a.y - b.y) * b.dy + (a.z - b.z) * b.dz;
  const skew = aa * bb - ab * ab;
  const guess = skew > 0 ? clamp((ab * towardA + bb * towardB) / skew, 0, 1) : 0;
  const onB = bb > 0 ? clamp((ab * guess + towardA) / bb, 0, 1) : 0;

  return clamp((ab * onB + towardB) / aa, 0, 1);
}

/** The distance between the lines of two strips. */
function gapBetween(a: Strip, b: Strip): number {
  const share = closestShare(a, b);
  const x = a.x + share * a.dx;
  const y = a.y + share * a.dy;
  const z = a.z + share * a.dz;

  return b.gapAt(b.shareAt(x, y, z), x, y, z);
}

function edgeOf({ arrays: { longitudes: xs, latitudes: ys }, from, to }: Piece) {
  const [start, end] = [Math.floor(from), Math.ceil(to)];

  return [xs[start]!, ys[start]!, xs[end]!, ys[end]!] as const;
}

/** Whether the edges that two pieces belong to have a point in common. It is exact. */
function edgesMeet(a: Piece, b: Piece): boolean {
  const [ax, ay, bx, by] = edgeOf(a);
  const [x0, cy, x1, dy] = edgeOf(b);
  if (Math.max(ay, by) < Math.min(cy, dy) || Math.min(ay, by) > Math.max(cy, dy)) return false;

  const first = TURN * Math.ceil((Math.min(ax, bx) - Math.max(x0, x1)) / TURN);
  for (let shift = first; Math.min(x0, x1) + shift <= Math.max(ax, bx); shift += TURN) {
    const [cx, dx] = [x0 + shift, x1 + shift];
    const sides = Math.sign(orient2d(ax, ay, bx, by, cx, cy)) * orient2d(ax, ay, bx, by, dx, dy);
    const others = Math.sign(orient2d(cx, cy, dx, dy, ax, ay)) * orient2d(cx, cy, dx, dy, bx, by);

    if (sides <= 0 && others <= 0) return true;
  }

  return false;
}

const isStraight = (strip: Strip): strip is Piece =>
  strip instanceof Piece && strip.width <= STRAIGHT_METERS;

/** Pairs are ranked by the straight line through the earth, and the best is measured over it. */
class Search {
  pair?: [Piece, Piece];
  isMet = false;

  constructor(
    private best: number,
    private readonly enough: number,
    private readonly except: number,
  ) {}

  visit(a: Strip, b: Strip, gap: number): void {
    const least = gap - a.width - b.width - SLACK_METERS;
    if (this.isMet || least > this.best || (this.pair && this.best < this.enough)) return;

    if (b instanceof Piece && b.arrays.partFeatures[b.part] === this.except) return;
    if (a instanceof Piece && b instanceof Piece) {
      this.isMet = least <= 0 && edgesMeet(a, b);
      if (this.isMet) this.pair = [a, b];
      if (this.isMet || this.best === 0) return;
    }

    if (isStraight(a) && isStraight(b)) {
      if (gap > this.best) return;

      this.best = Math.max(gap, Number.MIN_VALUE);
      this.pair = [a, b];
    } else if (isStraight(b) || (!isStraight(a) && a.width > b.width)) {
      const halves = a.halves();

      this.visitBoth(halves[0], b, halves[1], b);
    } else {
      const halves = b.halves();

      this.visitBoth(a, halves[0], a, halves[1]);
    }
  }

  /** The likelier pair goes first, so that it may rule out the other. */
  private visitBoth(a: Strip, b: Strip, c: Strip, d: Strip): void {
    const first = gapBetween(a, b);
    const second = gapBetween(c, d);

    if (first - a.width - b.width <= second - c.width - d.width) {
      this.visit(a, b, first);
      this.visit(c, d, second);
    } else {
      this.visit(c, d, second);
      this.visit(a, b, first);
    }
  }
}

export interface Approach {
  /** Along the geodesic. It is 0 only if they meet. */
  meters: number;
  /** The part of the second tree that is that near. */
  part: number;
}

export interface Scope {
  /** Nothing farther is found. */
  limit: number;
  /** Settles for the first place that is within the limit. */
  isAnyEnough?: boolean;
  /** A feature of the second tree that does not count. */
  except?: number;
}

/** The closest approach of edges and points. The insides of polygons are not considered. */
export function approach(a: Strip, b: Strip, { limit, isAnyEnough, except = -1 }: Scope) {
  const margin = 2 * STRAIGHT_METERS;
  const enough = isAnyEnough ? chordWithin(limit) - margin : 0;
  const search = new Search(limit && limit + margin, enough, except);

  search.visit(a, b, gapBetween(a, b));
  if (!search.pair) return undefined;

  const [from, to] = search.pair;
  const meters = search.isMet ? 0 : Math.max(metersAcross(from, to), Number.MIN_VALUE);

  return meters <= limit ? ({ meters, part: to.part } satisfies Approach) : undefined;
}

function metersAcross(a: Piece, b: Piece): number {
  const share = closestShare(a, b);
  const onB = b.shareAt(a.x + share * a.dx, a.y + share * a.dy, a.z + share * a.dz);

  return metersApart(a.position(share), b.position(onB));
}
