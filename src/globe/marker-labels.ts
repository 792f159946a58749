import type { Lettering, Marker } from '../data/contract.ts';
import { around, type Occupancy } from './occupancy.ts';

const FONT_FAMILY = "system-ui, 'Hiragino Sans', 'Noto Sans JP', 'Noto Sans CJK JP', sans-serif";
const OWN = {
  font: '600 13px system-ui',
  size: 13,
  halo: { color: 'rgb(255 255 255 / 0.92)', width: 3.5 },
};
const POINT_LETTERING: Lettering = { ...OWN, color: '#1b2430' };
const AREA_LETTERING: Lettering = { ...OWN, color: '#55616f' };
const MAX_LINES = 3;
const MAX_LINE_CHARACTERS = 24;
/** Latin text breaks after a word. Japanese has wider characters, and breaks anywhere. */
const WHOLE_LINE = /[ -ɏ]{1,24}(?:\s|$)|.{1,14}/gu;
const MAX_LABELS = 120;
const LINE_HEIGHT = 1.15;
/** Between a symbol and its label. */
const GAP = 4;
/** Room kept around a label, so that a crowded view shows few. */
const MARGIN = 6;

export interface Labelled {
  marker: Marker;
  x: number;
  y: number;
  /** The label goes beside a symbol of this radius. With none, it is centred. */
  clearance?: number;
}

const layouts = new WeakMap<Marker, { lines: string[]; across: number; down: number }>();

function shorten(line: string): string {
  const characters = [...line.replace(/\s+/g, ' ').trim()];

  return characters.length > MAX_LINE_CHARACTERS
    ? `${characters.slice(0, MAX_LINE_CHARACTERS - 1).join('')}…`
    : characters.join('');
}

/** Only a style's own labels have several lines; a name that happens to hold a break has one. */
function layoutOf(context: CanvasRenderingContext2D, marker: Marker, { size, isWhole }: Lettering) {
  if (!layouts.has(marker)) {
    const lines = isWhole
      ? marker.label.match(WHOLE_LINE)!.map((line) => line.trim())
      : (marker.lettering ? marker.label.split('\n', MAX_LINES) : [marker.label]).map(shorten);
    const across = Math.max(...lines.map((line) => context.measureText(line).width)) / 2;

    layouts.set(marker, { lines, across, down: (lines.length * size * LINE_HEIGHT) / 2 });
  }

  return layouts.get(marker)!;
}

/** Writes the labels that find room, in order. */
export function drawLabels(
  context: CanvasRenderingContext2D,
  all: Iterable<Labelled>,
  taken: Occupancy,
  screenWidth: number,
): void {
  let count = 0;
  let font = '';

  Object.assign(context, { textAlign: 'center', textBaseline: 'middle', lineJoin: 'round' });
  for (const { marker, x, y, clearance } of all) {
    if (count === MAX_LABELS && !marker.lettering?.isWhole) continue;

    const lettering =
      marker.lettering ?? (clearance === undefined ? AREA_LETTERING : POINT_LETTERING);
    const { size, color, halo } = lettering;
    if (lettering.font !== font) context.font = `${(font = lettering.font)}, ${FONT_FAMILY}`;

    const { lines, across, down } = layoutOf(context, marker, lettering);
    const reach = (clearance ?? 0) + GAP;
    const sides: [number, number][] =
      clearance === undefined
        ? [[x, y]]
        : [
            [x + reach + across, y],
            [x - reach - across, y],
            [x, y + reach + down + (clearance ? 0 : size + MARGIN)],
          ];
    const at = sides.find(
      ([cx, cy]) =>
        lettering.isWhole ||
        (cx > across && cx < screenWidth - across && taken.isFree(around(cx, cy, across, down))),
    );
    if (!at) continue;

    Object.assign(context, { fillStyle: color, strokeStyle: halo?.color, lineWidth: halo?.width });
    lines.forEach((line, row) => {
      const middle = at[1] + (row - (lines.length - 1) / 2) * size * LINE_HEIGHT;

      if (halo) context.strokeText(line, at[0], middle);
      context.fillText(line, at[0], middle);
    });
    taken.take(around(...at, across + MARGIN, down + MARGIN));
    if (!lettering.isWhole) count++;
  }
}

/** The number on a cluster. */
export function drawCount(
  context: CanvasRenderingContext2D,
  count: number,
  x: number,
  y: number,
): void {
  Object.assign(context, {
    font: `700 12px ${FONT_FAMILY}`,
    textAlign: 'center',
    textBaseline: 'middle',
  });
  context.fillStyle = '#fff';
  context.fillText(String(count), x, y + 0.5);
}
