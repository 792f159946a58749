/** A picture that leaves the page by itself has its credits written under it. */

/** In CSS px. */
const LETTER = 11;
const LINE = 16;
const MARGIN = 6;

function wrapped(text: string, fits: (line: string) => boolean): string[] {
  const lines = [''];

  for (const { segment } of new Intl.Segmenter('ja', { granularity: 'word' }).segment(text)) {
    if (fits(lines.at(-1) + segment.trimEnd())) lines[lines.length - 1] += segment;
    else lines.push(segment);
  }

  return lines;
}

export async function withCredits(image: Blob, credits: string[]) {
  const map = await createImageBitmap(image);
  const scale = Math.max(1, Math.min(2, devicePixelRatio));
  const font = `${LETTER * scale}px system-ui, sans-serif`;
  const canvas = new OffscreenCanvas(map.width, map.height);
  const context = Object.assign(canvas.getContext('2d')!, { font });
  const room = map.width - 2 * MARGIN * scale;
  const lines = wrapped(credits.join(' | '), (line) => context.measureText(line).width <= room);

  canvas.height += Math.ceil(lines.length * LINE * scale);
  context.drawImage(map, 0, 0);
  context.translate(0, map.height);
  context.fillStyle = '#fff';
  context.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(context, { font, fillStyle: '#333', textBaseline: 'middle' });
  lines.forEach((line, row) => {
    context.fillText(line, MARGIN * scale, (row + 0.5) * LINE * scale, room);
  });
  map.close();

  return { image: await canvas.convertToBlob(), width: canvas.width, height: canvas.height };
}
