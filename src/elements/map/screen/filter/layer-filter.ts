/** A layer's filter in two parts: what its author wrote, and what someone has asked on top of it. */
import type { Layer } from '../../../../project/model.ts';
import { oneLine } from '../../../../sql-text.ts';
import type { Ui } from '../ui.ts';
import { readConditions } from './conditions.ts';

const NARROWED_QUERY = /^SELECT \* FROM \((.*)\) AS narrowed WHERE (.*)$/;

export interface LayerFilter {
  /** Clearing the filter goes back to this. */
  original: string;
  /** What `added` narrows: the site's condition or a query. Empty if that has been replaced. */
  base: string;
  added: string;
  /** The layer may now be showing less than its author meant it to. */
  isChanged: boolean;
}

export function filterOf({ session }: Ui, { id, type, filter }: Layer): LayerFilter {
  const site = session.siteLayer(id)?.filter;
  const parts = (original: string, base: string, added: string) => {
    return { original, base, added, isChanged: !!filter && oneLine(filter) !== oneLine(original) };
  };

  if (type === 'sql') {
    const [, query = filter, added = ''] = NARROWED_QUERY.exec(filter) ?? [];

    return parts(site || query, query, added);
  }
  if (!site) return parts('', '', filter);
  if (oneLine(filter) === oneLine(site)) return parts(site, site, '');

  const start = `(${oneLine(site)}) AND `;

  return filter.startsWith(start)
    ? parts(site, site, filter.slice(start.length))
    : parts(site, '', filter);
}

/** The whole filter, for `setLayerFilter`. */
export function narrowed({ type }: Layer, base: string, added: string): string {
  if (!base || !added) return base || added;

  return type === 'sql'
    ? `SELECT * FROM (${oneLine(base).replace(/[\s;]+$/, '')}) AS narrowed WHERE ${added}`
    : `(${oneLine(base)}) AND ${added}`;
}

/** In words if it can be, else as SQL. Empty if the layer is as its author made it. */
export function describeFilter(ui: Ui, layer: Layer): string {
  const { added, isChanged } = filterOf(ui, layer);
  if (!isChanged) return '';

  const phrases = readConditions(added)?.map(({ field, test, value }) =>
    ui.text.conditions[test](field, value),
  );

  return phrases?.join(ui.text.and) || added || layer.filter;
}
