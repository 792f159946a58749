/** Pictures of the map, and what must travel with them. */
import { LRUCache } from 'lru-cache';
import { untilAborted } from '../../abort.ts';
import { KasugaiError } from '../../errors.ts';
import { KEPT_HANDLES } from '../../limits.ts';
import type { Layer } from '../../project/model.ts';
import { dataUrlOf } from '../../data-url.ts';
import type { Handles } from '../handles.ts';
import { citationsOf } from '../layer-summary.ts';
import type { ToolContext } from '../tool.ts';
import type { Picture } from './report.ts';
import { withCredits } from './report-credits.ts';

const taken = new WeakMap<Handles, LRUCache<string, Picture>>();

/** One map's latest pictures, by the handle or the data URL that each was given out as. */
export function picturesOf({ handles }: ToolContext): LRUCache<string, Picture> {
  if (!taken.has(handles)) taken.set(handles, new LRUCache({ max: KEPT_HANDLES }));

  return taken.get(handles)!;
}

async function keyOf(layer: Layer, { layers }: ToolContext) {
  const hidden = layer.source.kind === 'vector' ? layer.source.style.hidden : undefined;
  const entries = await layers.currentLegend(layer);

  return {
    title: layer.title,
    entries: entries.filter(({ label, switchable }) => !(switchable && hidden?.includes(label!))),
    failed: layers.status(layer).status === 'failed',
  };
}

export async function takePicture(context: ToolContext): Promise<Required<Picture>> {
  const { display, layers, signal } = context;

  context.task({ en: 'Taking a picture of the map', ja: '地図を画像にしています' });
  await untilAborted(layers.settled(), signal);

  const image = await untilAborted(display.view.capture(), signal);
  if (!image) {
    throw new KasugaiError('unavailable', {
      en: 'No picture can be taken, because the map is not being drawn: it is hidden, or this browser has no WebGL.',
      ja: '地図が表示されていないため、画像にできません。地図が非表示になっているか、ブラウザーが WebGL に対応していません。',
    });
  }

  const shown = display.shownLayers;
  const drawn = shown.filter((layer) => layers.status(layer).status !== 'failed');

  drawn.forEach((layer) => context.cite(layer));

  return {
    kind: 'picture',
    image,
    credits: context.credits(),
    sources: citationsOf(drawn, context),
    legend: await Promise.all(shown.map((layer) => keyOf(layer, context))),
  };
}

export async function captureView(context: ToolContext) {
  const picture = await takePicture(context);
  const { image, credits, legend } = picture;
  const failed = legend.filter(({ failed }) => failed).map(({ title }) => title);
  const warnings = failed.length > 0 && {
    warnings: failed.map((title) => `"${title}" could not be loaded, and is not in the picture.`),
  };

  if (!context.trusted) {
    const handle = context.handles.keep({ content: image, format: 'picture' });

    picturesOf(context).set(handle, picture);

    return { handle, use: `In showReport's content: ![caption](${handle})`, ...warnings };
  }

  const { image: credited, ...size } = await withCredits(image, credits);
  const dataUrl = await dataUrlOf(credited);

  picturesOf(context).set(dataUrl, picture);

  return { dataUrl, ...size, credits, ...warnings };
}
