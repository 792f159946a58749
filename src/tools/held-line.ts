import type { Format } from '../formats.ts';
import { withOptions, type OptionEdits } from '../project/line-edits.ts';
import type { LineIds } from '../project/line-ids.ts';
import type { Held, Line } from '../project/model.ts';

/** The line of a temporary layer. */
export function heldLine(
  ids: LineIds,
  format: Format,
  held: Held,
  options: OptionEdits = {},
): Line {
  return { id: ids.next('data-layer'), text: withOptions(`${format}: - | -`, options), held };
}
