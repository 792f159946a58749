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

/** A layer as tool results give it. */
export function summarize(layer: Layer, { store, layers }: Workspace) {
  const status = layers.status(layer);
  const info = status.status === 'ready' ? status.info : undefined;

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
  };
}

/** What is wrong with the project's text, by line. */
export function diagnosticsOf(state: ProjectState) {
  return projectOf(state).diagnostics.map(({ line, severity, message }) => ({
    line,
    severity,
    message: message.en,
  }));
}
