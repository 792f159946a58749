/** Reads or checks whatever is about to join the project, and only then commits. */
import { KasugaiError } from '../errors.ts';
import type { Phrase } from '../language.ts';
import { HttpError } from '../network.ts';
import { centerOf, type Pose } from '../project/camera.ts';
import { urlsOf, type Basemap, type Layer, type Line } from '../project/model.ts';
import { readProject } from '../project/read-project.ts';
import { projectOf, type ProjectState } from '../project/state.ts';
import { clearTiles } from './tilesets/survey.ts';
import type { ToolContext } from './tool.ts';
import { checkUrl } from './url-check.ts';

/** Gives a function that rethrows a failure as that of this item. */
type Blame = (item: Layer | Basemap) => (error: unknown) => never;

export interface Newcomers {
  layers: Layer[];
  basemaps?: Basemap[];
  /** The one of them that will be shown. */
  selected?: string;
  /** Where tiles are tried. Default: the present view. */
  view?: Pose;
  /** Those that need clearing. Default: all of theirs. */
  urls?: string[];
  blame?: Blame;
}

const isLoaded = ({ source }: Layer | Basemap) => ['vector', 'tileset'].includes(source.kind);

/** The layer that a line declares in a state. If the line is unusable, the reason is thrown. */
export function layerOf(state: ProjectState, line: Line): Layer {
  const layer = projectOf(state).stack.find(({ id }) => id === line.id);
  if (layer) return layer;

  const [fault] = readProject([{ ...line, held: undefined }], state.baseUrl).diagnostics;

  throw new KasugaiError('invalidArguments', fault!.message);
}

export const reading = (title: string): Phrase => ({
  en: `Reading ${title}`,
  ja: `「${title}」を読み込み中`,
});

/** Loads layers whose URLs have been cleared, showing how far that has come. */
export async function preload(
  layers: Layer[],
  context: ToolContext,
  commit: () => unknown,
  blame?: Blame,
) {
  const [first] = layers;
  const done = new AbortController();
  const report =
    first &&
    context.task(reading(layers.map(({ title }) => title).join(', ')), first.id, done.signal);
  const onProgress = () => {
    const status = layers
      .map((layer) => context.layers.status(layer))
      .find((one) => one.status === 'loading');

    report?.(status && 'progress' in status ? status.progress : undefined);
  };

  context.layers.addEventListener('progress', onProgress, { signal: done.signal });
  await context.layers
    .holding(layers, async () => {
      await Promise.all(
        layers.map((layer) => context.layers.load(layer, context.signal).catch(blame?.(layer))),
      );
      done.abort();
      await commit();
    })
    .finally(() => done.abort());
}

export async function admit(
  { layers, basemaps = [], selected, view, urls, blame }: Newcomers,
  context: ToolContext,
  commit: () => void,
) {
  const { display, signal } = context;
  const center = centerOf(view ?? display.view.pose);
  const items = [...layers, ...basemaps];
  const others = items.filter((item) => !isLoaded(item) && urlsOf(item).length > 0);

  await context.contact(urls ?? items.flatMap(urlsOf));
  await Promise.all(
    others.map(async (item) => {
      const check = () => checkUrl(item, context.layers.policy, center, signal);

      if ('type' in item) return check().catch(blame?.(item));
      // A project can be edited offline, so only a server's refusal counts against its basemap.
      if (item.id === selected) {
        await check()
          .catch((error) => (error instanceof HttpError ? Promise.reject(error) : undefined))
          .catch(blame?.(item));
      }
    }),
  );
  await preload(
    layers.filter(isLoaded),
    context,
    () => clearTiles(layers, context).then(commit),
    blame,
  );
  // Tiles have a status only once they have been drawn.
  if (others.length > 0 || layers.some(({ source }) => source.kind === 'tileset'))
    await display.view.idle();
}
