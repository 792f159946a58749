/** Shows whether shelters are open, over whatever style their layer has. */
import { isTaking, type ShelterStatus } from '../../shelter.ts';
import { SMALL_STATUS_GLYPHS, STATUS_GLYPHS } from '../../status-glyphs.ts';
import type { Shelters } from '../shelters/shelters.ts';
import { GREY } from './color.ts';
import { groupBy } from './groups.ts';
import { markedInk, UNSEEN, type Ink, type Look, type Marks } from './ink.ts';

const SHUT_PIN = '#7d8692';

function signed(look: Look, status: ShelterStatus): Look {
  if (look === UNSEEN) return look;

  const [point, line, polygon] = look.inks;
  const { pin } = look;
  const sign = (inks: Ink[], at: Marks['at'], glyphs = STATUS_GLYPHS) =>
    inks.length > 0 ? [markedInk({ glyph: glyphs[status], at }, GREY)] : [];

  return {
    inks: [
      sign(point, 'first', SMALL_STATUS_GLYPHS),
      [...line, ...sign(line, 'middle')],
      [...polygon, ...sign(polygon, 'inside')],
    ],
    pin: pin && !isTaking(status) ? { ...pin, color: SHUT_PIN } : pin,
    shelter: { status, glyph: point[0]?.marks?.glyph },
  };
}

/** Splits each class of features by status, and gives each its sign. */
export function withStatuses(
  { classOf, byClass }: { classOf: Uint32Array; byClass: Look[] },
  { kindOf, kinds }: Shelters,
  isStale = false,
) {
  const statusOf = (feature: number) => (isStale ? 'unknown' : kinds[kindOf[feature]!]!.status);
  const { groupOf, firsts } = groupBy([(feature) => classOf[feature], statusOf], classOf.length);

  return {
    classOf: groupOf,
    byClass: firsts.map((feature) => signed(byClass[classOf[feature]!]!, statusOf(feature))),
  };
}
