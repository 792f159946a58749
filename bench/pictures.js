/** Tells whether two contenders drew the same thing. */
import { PNG } from 'pngjs';
import { DATA_PIXELS, VIEWPORT } from './page/view.js';

const CELL_PIXELS = 20;
const MIN_CORRELATION = 0.9;
/** Renderers antialias marks of a pixel or two differently. */
const MAX_INK_RATIO = 1.5;
const CHANNELS = { red: 0, blue: 2 };

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** How much of each cell of the data's area is red, or blue, on white. */
export function inkOf(screenshot, color) {
  const { data, width } = PNG.sync.read(screenshot);
  const left = (VIEWPORT.width - DATA_PIXELS.width) / 2;
  const top = (VIEWPORT.height - DATA_PIXELS.height) / 2;
  const columns = DATA_PIXELS.width / CELL_PIXELS;
  const cells = new Array((columns * DATA_PIXELS.height) / CELL_PIXELS).fill(0);

  for (let y = 0; y < DATA_PIXELS.height; y++) {
    for (let x = 0; x < DATA_PIXELS.width; x++) {
      const at = ((top + y) * width + left + x) * 4;
      const cell = Math.floor(y / CELL_PIXELS) * columns + Math.floor(x / CELL_PIXELS);

      cells[cell] += (data[at + CHANNELS[color]] - data[at + 1]) / 255 / CELL_PIXELS ** 2;
    }
  }

  return cells;
}

/** How much of the data's area is covered. */
export const inkShare = mean;

export function compare(ours, theirs) {
  const [a, b] = [ours, theirs].map((cells) => {
    const middle = mean(cells);

    return cells.map((cell) => cell - middle);
  });
  const product = (first, second) => mean(first.map((cell, place) => cell * second[place]));
  const correlation = product(a, b) / Math.sqrt(product(a, a) * product(b, b));
  const inkRatio = mean(ours) / mean(theirs);
  const matches =
    correlation >= MIN_CORRELATION && Math.max(inkRatio, 1 / inkRatio) <= MAX_INK_RATIO;

  return { correlation, inkRatio, matches };
}
