import type { Layer } from '../project/model.ts';
import { isVisible, projectOf, type ProjectState } from '../project/state.ts';
import type { Workspace } from './tool.ts';

export const AI_SOURCE = 'AI-generated, not official data';

/** Who published the layer, as plain text. */
export function sourceOf({ attribution, aiGenerated }: Layer): string | null {
  if (aiGenerated) return AI_SOURCE;

  const isHtml = attribution.startsWith('<');

  return (isHtml ? attribution.replace(/<[^>]*>/g, '').trim() : attribution) || null;
}

/** What an answer from this layer leaves out, or may have wrong. */
export function caveatsOf(layer: Layer, { layers }: Workspace) {
  const status = layers.status(layer);
  const stale = status.status === 'ready' && status.stale;
  const unplaced = layers.info(layer)?.unplacedCount;

  return {
    ...(layer.filter && { filter: layer.filter }),
    ...(unplaced ? { unplacedCount: unplaced } : {}),
    ...(stale && {
      stale: { since: new Date(stale.since).toISOString(), error: stale.problem.en },
    }),
  };
}

/** A layer as tool results give it. */
export function summarize(layer: Layer, workspace: Workspace) {
  const { store, layers } = workspace;
  const { source } = layer;
  const status = layers.status(layer);
  const info = layers.info(layer);

  return {
    id: layer.id,
    title: layer.title,
    group: layer.group,
    type: layer.type,
    visible: isVisible(store.state, layer),
    status: status.status,
    ...(status.status === 'failed' && { error: status.problem.en }),
    featureCount: info?.featureCount ?? null,
    bbox: structuredClone(info?.bbox ?? layers.extent(layer) ?? null),
    fields: [...(info?.fields ?? [])],
    warnings: layers.warnings(layer).map(({ en }) => en),
    source: sourceOf(layer),
    ...(layer.aiGenerated && { aiGenerated: true }),
    filter: layer.filter,
    bboxAuto: source.kind === 'vector' && !!source.data.follows,
    ...(info?.tables && { tables: [...info.tables] }),
    ...caveatsOf(layer, workspace),
  };
}

/** The same, with the classes that `setLayerLegendVisible` can switch. */
export async function summarizeWithLegend(layer: Layer, workspace: Workspace) {
  const hidden = layer.source.kind === 'vector' ? layer.source.style.hidden : undefined;
  const legend = (await workspace.layers.currentLegend(layer))
    .filter(({ switchable }) => switchable)
    .map(({ label = '', color, count }) => ({
      label,
      visible: !hidden?.includes(label),
      color,
      count,
    }));

  return { ...summarize(layer, workspace), ...(legend.length > 0 && { legend }) };
}

/** What is wrong with the project's text, by line. */
export function diagnosticsOf(state: ProjectState) {
  return projectOf(state).diagnostics.map(({ line, severity, message }) => ({
    line,
    severity,
    message: message.en,
  }));
}
