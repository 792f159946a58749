/** Puts computed features on the map, as a temporary layer that remembers how it was made. */
import { AI_SOURCE } from '../../citation.ts';
import type { Computed } from '../../data/analysis/contract.ts';
import type { Position } from '../../data/contract.ts';
import type { Place } from '../../evidence.ts';
import type { Phrase } from '../../language.ts';
import type { OptionEdits } from '../../project/line-edits.ts';
import type { Layer } from '../../project/model.ts';
import { layersOf, withVisibility, type ProjectState } from '../../project/state.ts';
import { matching } from '../../project/titles.ts';
import { layerOf, preload } from '../admit.ts';
import { heldLine } from '../held-line.ts';
import { aiStamp, summarizeWithLegend } from '../layer-summary.ts';
import { reveal } from '../reveal.ts';
import type { ToolContext } from '../tool.ts';
import type { Basis } from './analyze.ts';

/** A place among a result's rows is worth a chip only if few are listed. */
const MAX_PLACES = 50;

interface Result {
  computed: Computed;
  basis: Basis;
  /** The caller's. Without one, `method` is the title. */
  title: string | undefined;
  /** How it was made, in a few words: "Shelters within 500 m of Bus routes". */
  method: Phrase;
  warnings: Phrase[];
  /** How it looks, as options of a layer's line. */
  style?: OptionEdits;
  /** It lies just over this layer, and so hides none that lay over that. Default: over all. */
  above?: Layer;
  /** A model wrote its geometry, or may have. */
  isInvented?: boolean;
}

/** A title that two layers have names neither. */
function unused(title: string, state: ProjectState): string {
  let candidate = title;

  for (let count = 2; matching(layersOf(state), candidate).length > 0; count++) {
    candidate = `${title} (${count})`;
  }

  return candidate;
}

/** Gives the part of a tool's result that tells of the layer. Its rows' places are noted as evidence. */
export async function addResultLayer(result: Result, context: ToolContext) {
  const { computed, basis, method, warnings, style, isInvented } = result;
  const { store, layers, call, signal } = context;
  const { editions } = basis;
  const title = result.title ?? method[context.language()].replaceAll('/', '／');
  const own = isInvented ? [{ layer: title, source: AI_SOURCE, updated: null }] : [];
  const sources = [...own, ...basis.sources];
  const publishers = new Set(sources.flatMap(({ source }) => source ?? []));
  const line = heldLine(
    store.ids,
    'geojson',
    {
      title,
      data: computed.data,
      attribution: isInvented ? '' : [...publishers].join(' / '),
      aiGenerated: !!isInvented || basis.aiGenerated,
      stamp: isInvented ? aiStamp() : undefined,
      made: { ...call, method, at: new Date().toISOString(), sources, editions, warnings },
    },
    style,
  );
  const add = (state: ProjectState) => {
    const named = { ...line, held: { ...line.held!, title: unused(title, state) } };
    const place = state.lines.findIndex(({ id }) => id === result.above?.id);

    return { ...state, lines: state.lines.toSpliced(Math.max(place, 0), 0, named) };
  };
  const loading = layerOf(add(store.state), line);
  const indexes = computed.preview.map(({ index }) => index);
  let titles: string[] = [];
  let anchors: (Position | null)[] = [];

  // Asked before the layer is shown, or the answers would wait behind the painting of its tiles.
  await preload([loading], context, async () => {
    [[titles, anchors]] = await Promise.all([
      layers.read(loading, signal, ({ engine, key, style }) =>
        Promise.all([
          engine.titles(key, indexes, style.label),
          // Only a chat has a use for places.
          context.trusted ? [] : engine.anchors(key, indexes.slice(0, MAX_PLACES)),
        ]),
      ),
      layers.currentLegend(loading),
    ]);
    context.update((state) => withVisibility(loading, true)(add(state)));
  });

  const layer = layerOf(store.state, line);
  const places = anchors.flatMap((anchor, row): Place[] =>
    anchor ? [{ title: titles[row]!, ...anchor, index: indexes[row], name: layer.id }] : [],
  );
  const extent = layers.extent(layer);

  context.note({ places, drawnAs: layer.title });
  if (isInvented) context.cite(layer);
  // An earlier chart's highlight would pass for a part of this result.
  void context.display.highlight();
  // The person who asked expects to see it. A page's script has its own plans for the camera.
  if (extent && !context.trusted) await reveal(extent, context);

  return {
    layer: await summarizeWithLegend(layer, context),
    rowCount: computed.rowCount,
    rows: computed.preview.map(({ index, properties }, row) => ({
      index,
      title: titles[row]!,
      properties,
    })),
  };
}
