/** What the tools for filters and styles do differently for 3D Tiles. For other layers, nothing. */
import { atMost, untilAborted } from '../../abort.ts';
import { KasugaiError } from '../../errors.ts';
import type { Layers } from '../../layers/layers.ts';
import { SLOW_LOAD_MS } from '../../limits.ts';
import type { Layer } from '../../project/model.ts';
import type { ToolContext, Workspace } from '../tool.ts';

/** Every field of each has to be read on the page. */
const MAX_DESCRIBED = 2_000;
const MAX_DESCRIBED_LENGTH = 100;
const BASIS =
  'Counts and classes rest on the tiles loaded so far, not on the whole layer, and may count a building at several levels of detail. Do not report them as totals.';

export const tilesetOf = ({ id, source }: Layer, layers: Layers) =>
  source.kind === 'tileset' ? layers.tilesets.of({ id, source }) : undefined;

/** Asks about the other origins that a tileset's own file names. It can contact no further ones. */
export async function clearTiles(layers: Layer[], context: ToolContext) {
  for (const { id, source } of layers) {
    if (source.kind !== 'tileset' || context.trusted) continue;

    const tileset = context.layers.tilesets.of({ id, source });
    const { files, root } = tileset;
    const origins = files.uncleared(root!.contents.filter((url) => /^https?:/.test(url)));
    if (origins.length === 0) continue;

    await context.contact(origins);
    origins.forEach((origin) => files.allowed.add(origin));
    // Its first tile, which names the fields, may be on one of them.
    void tileset.reload();
    await untilAborted(tileset.open(), context.signal);
  }
}

/** Waits until the tiles in view are drawn as the line says, unless they prove slow. */
export async function redrawn(layer: Layer, { layers, display, signal }: ToolContext) {
  const tileset = tilesetOf(layer, layers);
  if (!tileset) return;

  await untilAborted(atMost(SLOW_LOAD_MS, display.view.idle()), signal);
  await tileset.sorter;
}

/** Makes sure that the layer's fields are known. */
export async function surveyed(layer: Layer, context: ToolContext) {
  const tileset = tilesetOf(layer, context.layers);
  if (!tileset) return;

  await untilAborted(tileset.open(), context.signal);
  await redrawn(layer, context);

  const { root, problem, survey } = tileset;
  if (!root && problem) throw new KasugaiError(problem.code, problem);
  if (survey.fields.size > 0) return;

  throw new KasugaiError('unavailable', {
    en: `No tile of "${layer.title}" that has been loaded has attributes. If it is out of view, call focusLayer first.`,
    ja: `「${layer.title}」の読み込み済みのタイルには属性がありません。画面の外にある場合は、先にその範囲を表示してください。`,
  });
}

export async function readyForStyle(
  layer: Layer,
  style: Record<string, unknown>,
  context: ToolContext,
) {
  if (['sizeBy', 'label', 'cluster', 'extrude', 'extrudeScale'].some((key) => style[key])) {
    throw new KasugaiError('unsupported', {
      en: `"${layer.title}" is 3D Tiles, which can be coloured, but not sized, labelled, clustered or extruded.`,
      ja: `「${layer.title}」は 3D Tiles のため、色は変更できますが、大きさ、ラベル、クラスター、立体化は設定できません。`,
    });
  }
  if (style.colorBy) await surveyed(layer, context);
}

/** Why the layer's classes cannot be made, if so. `isAnew`: they are fitted to the tiles that are loaded now. */
export async function checkTileStyle(layer: Layer, isAnew: boolean, { layers }: ToolContext) {
  const { source } = layer;
  if (source.kind !== 'tileset' || !source.recipe.thematic) return undefined;

  const tileset = tilesetOf(layer, layers)!;
  const { styleProblem } = await tileset.survey.sort(source.recipe, isAnew);

  tileset.resort();

  return styleProblem;
}

/** Describes the fields by some of the loaded features, leaving out empty ones and long values such as PLATEAU's groups. */
export async function describeTiles(layer: Layer, context: ToolContext) {
  await surveyed(layer, context);

  const { survey } = tilesetOf(layer, context.layers)!;
  const isShort = (value: unknown) => (JSON.stringify(value) ?? '').length <= MAX_DESCRIBED_LENGTH;
  const fields = await survey.read(
    () => true,
    (engine, key) => engine.describe(key),
    MAX_DESCRIBED,
  );

  return fields
    .filter(({ type }) => type !== 'empty')
    .map((field) => ({
      ...field,
      common: field.common.filter(({ value }) => isShort(value)),
    }));
}

/** What a result says of a layer that is never read whole. */
export function loadedOf(layer: Layer, { layers }: Workspace) {
  const { survey, sorting } = tilesetOf(layer, layers) ?? {};
  if (!survey) return undefined;

  const classes = sorting?.recipe.where ? [...sorting.classes.values()] : undefined;
  const matching = classes?.reduce((sum, tile) => sum + tile.filter(Boolean).length, 0);

  return {
    loaded: {
      features: survey.count,
      ...(classes && { matching }),
      note: BASIS,
    },
  };
}
