/** What keeps a shown layer's features off the map, though the site meant them to be seen. */
import type { Layer } from '../../../project/model.ts';
import { describeFilter, filterOf } from './filter/layer-filter.ts';
import { classLabel, isClassHidden } from './legend.ts';
import type { Ui } from './ui.ts';

/** Fainter than this, a layer is as good as hidden. */
export const MIN_OPACITY = 0.1;

export interface Narrowing {
  kind: 'filter' | 'classes' | 'opacity';
  text: string;
  /** Undefined if the site has turned its tool off. */
  clear?: () => unknown;
}

export function opacityOf({ source }: Layer): number {
  if (source.kind === 'unsupported') return 1;

  return source.kind === 'tiles' ? source.opacity : source.style.opacity;
}

export function narrowingsOf(ui: Ui, layer: Layer): Narrowing[] {
  const { session, text } = ui;
  const site = session.siteLayer(layer.id);
  const found: Narrowing[] = [];
  const add = (kind: Narrowing['kind'], text: string, tool: string, calls: object[]) => {
    const clear = async () => {
      for (const args of calls) await ui.act(tool, { name: layer.id, ...args });
    };

    found.push({ kind, text, clear: ui.can(tool) ? clear : undefined });
  };

  const filter = describeFilter(ui, layer);
  if (filter) add('filter', filter, 'setLayerFilter', [{ filter: filterOf(ui, layer).original }]);

  const hidden = session.layers
    .legend(layer)
    .filter((entry) => isClassHidden(layer, entry) && !(site && isClassHidden(site, entry)));
  if (hidden.length > 0) {
    const names = new Set(hidden.map((entry) => classLabel(ui, entry)));
    const calls = hidden.map(({ label }) => ({ label, visible: true }));

    add('classes', text.classesHidden([...names]), 'setLayerLegendVisible', calls);
  }

  const opacity = site ? opacityOf(site) : 1;
  if (opacityOf(layer) < Math.min(MIN_OPACITY, opacity)) {
    add('opacity', text.faded, 'setLayerOpacity', [{ opacity }]);
  }

  return found;
}
