import type { Bbox } from '../data/contract.ts';
import type { OptionReader } from './option-reader.ts';

const NUMBERS = /^[\d\s.+−-]+(,[\d\s.+−-]*)+$/;

/** The ground that a layer speaks for: a box, or the title of a layer of polygons. */
export type Coverage = Bbox | string;

export function coverageOf(read: OptionReader): Coverage | undefined {
  const text = read.text('coverage');

  // A box that is mistyped stays as a title that names nothing, so that no answer is a guess.
  return (text && NUMBERS.test(text) && read.bbox('coverage')) || text;
}
