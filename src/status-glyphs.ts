/** The signs of a shelter's status, which differ in shape as well as in colour. */
import { ellipse, glyphOf, type Glyph, type Matrix } from './glyph.ts';
import { STATUSES, type ShelterStatus } from './shelter.ts';

/** The paths are drawn within this radius. */
const UNIT = 10;
const DISC = ellipse(9, 9);
const DARK = '#1b2430';

/** A plate, its colour, and the mark on it with its own. */
const SIGNS: Record<ShelterStatus, [plate: string, color: string, mark: string, ink: string]> = {
  open: [DISC, '#14743f', 'M-4.2 .3l3 3 5.4-6', '#fff'],
  crowded: ['M0-9.2 9.2 8H-9.2z', '#f5b400', 'M0-2.5v3.5M0 5v.1', DARK],
  full: ['M-8-8H8V8H-8z', '#b3261e', 'M-4.5 0h9', '#fff'],
  closed: [DISC, DARK, 'M-3.5-3.5l7 7m0-7-7 7', '#fff'],
  unknown: [DISC, '#fff', 'M-2.8-2.4a2.8 2.8 0 1 1 4.2 2.4Q0 .8 0 1.6M0 5.2v.1', DARK],
};

function glyphsOf(radius: number) {
  const matrix: Matrix = [radius / UNIT, 0, 0, radius / UNIT, 0, 0];
  const glyphs = STATUSES.map((status) => {
    const [plate, fill, mark, ink] = SIGNS[status];
    const rim = status === 'unknown' ? DARK : '#fff';
    const glyph = glyphOf(
      [
        { shape: plate, matrix, fill, stroke: rim, width: 1.5, join: 'round' },
        { shape: mark, matrix, stroke: ink, width: 2.2, cap: 'round', join: 'round' },
      ],
      radius,
    );

    return [status, glyph];
  });

  return Object.fromEntries(glyphs) as Record<ShelterStatus, Glyph>;
}

/** Beside a pin, on an area and in the legend. */
export const STATUS_GLYPHS = glyphsOf(9);
/** In place of the dots of a crowd. */
export const SMALL_STATUS_GLYPHS = glyphsOf(6);
