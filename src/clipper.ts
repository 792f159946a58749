/**
 * The Clipper library, on rings of whole numbers. The rings that it gives enclose the right ground,
 * with holes clockwise, but they may touch and run along themselves.
 */
import { Clipper64, ClipType, FillRule, type Paths64 } from 'clipper2-ts';
import { KasugaiError } from './errors.ts';

class Sweeper extends Clipper64 {
  /** Clipper's own clean-up can fill in a hole that touches its outline. */
  protected override cleanCollinear() {}
}

/** Keeps only the ends of each level run. clipper2-ts 2.0.1 can loop for ever on one that turns back. */
const levelled = (rings: Paths64) =>
  rings
    .map((ring) =>
      ring.filter(({ y }, at) => y !== ring.at(at - 1)!.y || y !== ring[(at + 1) % ring.length]!.y),
    )
    .filter(({ length }) => length > 2);

function sweep(operation: ClipType, subject: Paths64, clip: Paths64, rule = FillRule.Positive) {
  const clipper = new Sweeper();
  const rings: Paths64 = [];

  clipper.addSubject(levelled(subject));
  clipper.addClip(levelled(clip));
  if (clipper.execute(operation, rule, rings)) return rings;

  throw new KasugaiError('failed', {
    en: 'Some polygons could not be combined. Check their shapes in a GIS.',
    ja: '一部のポリゴンを処理できませんでした。GIS ソフトで図形を確認してください。',
  });
}

export const intersection = (a: Paths64, b: Paths64) => sweep(ClipType.Intersection, a, b);
export const difference = (a: Paths64, b: Paths64) => sweep(ClipType.Difference, a, b);

/** The ground that the rings go round anticlockwise more often than clockwise. */
export const union = (rings: Paths64) => sweep(ClipType.Union, rings, []);

/** The ground that the map paints for a polygon's rings, however they run: by the even-odd rule. */
export const painted = (rings: Paths64) => sweep(ClipType.Union, rings, [], FillRule.EvenOdd);
