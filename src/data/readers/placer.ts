import type { Phrase } from '../../language.ts';
import type { ShapesBuilder } from '../geometry/builder.ts';

export const OUT_OF_RANGE = {
  en: 'not on the map, because the latitude or longitude is out of range',
  ja: '緯度または経度が範囲外のため表示していません',
};

/** What there is to say about a row. */
export interface Remark {
  reason: Phrase;
  /** The warning should show what the row's cells hold. */
  isQuoted?: boolean;
  isPlaced?: boolean;
}

/** One way of getting a row's geometry out of a table. */
export interface Placer {
  /** Adds exactly one feature, even if it throws `OutOfRange`. */
  place(row: number, builder: ShapesBuilder): Remark | undefined;
  written(row: number): string;
  /** Set if positions are typed by hand, so that one far from the others is suspect. */
  strayReason?: Phrase;
}
