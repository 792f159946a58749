/** Pictures of the map, and what must travel with them. */
import { LRUCache } from 'lru-cache';
import { untilAborted } from '../../abort.ts';
import { dataUrlOf } from '../../data-url.ts';
import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import { KEPT_HANDLES } from '../../limits.ts';
import { scaleOf } from '../../project/footprint.ts';
import type { Layer } from '../../project/model.ts';
import { isInRange } from '../../scale.ts';
import type { Handles } from '../handles.ts';
import { citationsOf } from '../layer-summary.ts';
import type { ToolContext } from '../tool.ts';
import { withCredits } from './report-credits.ts';
import type { Picture } from './report.ts';

const taken = new WeakMap<Handles, LRUCache<string, Picture>>();

/** One map's latest pictures, by the handle or the data URL that each was given out as. */
export function picturesOf({ handles }: ToolContext): LRUCache<string, Picture> {
  if (!taken.has(handles)) taken.set(handles, new LRUCache({ max: KEPT_HANDLES }));

  return taken.get(handles)!;
}

async function keyOf(layer: Layer, { layers }: ToolContext) {
  const hidden = 'style' in layer.source ? layer.source.style.hidden : undefined;

  await layers.currentLegend(layer);

  return {
    title: layer.title,
    entries: layers
      .legend(layer)
      .filter((one) => !(one.switchable && hidden?.includes(one.label!))),
  };
}

function isInScale({ source }: Layer, { display: { view }, ground }: ToolContext): boolean {
  const range = 'style' in source ? source.style : source.kind === 'tiles' ? source : {};

  return isInRange(range, scaleOf(view.pose, view.viewport, ground));
}

/** Without this, an empty picture of a hazard layer would say that there is no hazard. */
function absenceOf(layer: Layer, context: ToolContext): Phrase | [] {
  const { title } = layer;

  if (!isInScale(layer, context)) {
    return {
      en: `${title} is not drawn at this scale.`,
      ja: `「${title}」は、この縮尺では表示されません。`,
    };
  }
  if (context.layers.status(layer).status !== 'failed') return [];

  return {
    en: `${title} could not be loaded, so the picture does not show it in full.`,
    ja: `「${title}」は読み込めなかったため、この画像には正しく表示されていません。`,
  };
}

export async function takePicture(context: ToolContext): Promise<Required<Picture>> {
  const { display, layers, signal } = context;

  context.task({ en: 'Taking a picture of the map', ja: '地図を画像にしています' });
  await untilAborted(context.idle(), signal);

  const image = await untilAborted(display.view.capture(), signal);
  if (!image) {
    throw new KasugaiError('unavailable', {
      en: 'No picture can be taken, because the map is not being drawn: it is hidden, or this browser has no WebGL.',
      ja: '地図が表示されていないため、画像にできません。地図が非表示になっているか、ブラウザーが WebGL に対応していません。',
    });
  }

  const shown = display.shownLayers;
  // Some of a failed layer's tiles may be there.
  const drawn = shown.filter(
    (layer) =>
      isInScale(layer, context) &&
      (['tiles', 'tileset'].includes(layer.source.kind) || layers.styled(layer)),
  );

  drawn.forEach((layer) => context.cite(layer));

  return {
    kind: 'picture',
    image,
    credits: context.credits(),
    sources: citationsOf(drawn, context),
    hasHighlight: display.hasHighlight,
    absences: shown.flatMap((layer) => absenceOf(layer, context)),
    legend: await Promise.all(drawn.map((layer) => keyOf(layer, context))),
  };
}

export async function captureView(context: ToolContext) {
  const picture = await takePicture(context);
  const { image, credits, absences } = picture;
  const warnings = absences.length > 0 && { warnings: absences.map(({ en }) => en) };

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
