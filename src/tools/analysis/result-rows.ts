/** What the tools that make a layer from others have in common: its options, its name and its rows. */
import type { Condition } from '../../data/contract.ts';
import { KasugaiError } from '../../errors.ts';
import { parseLine } from '../../project/kasc.ts';
import type { OptionEdits } from '../../project/line-edits.ts';
import type { Layer } from '../../project/model.ts';
import type { ToolContext } from '../tool.ts';
import type { addResultLayer } from './result-layer.ts';

type Added = Awaited<ReturnType<typeof addResultLayer>>;

/** These options of a layer's line, for a layer that is made from it. */
export function inherited({ id }: Layer, keys: string[], { store }: ToolContext): OptionEdits {
  const options = parseLine(store.state.lines.find((line) => line.id === id)?.text ?? '')?.options;

  return Object.fromEntries(keys.map((key) => [key, options?.get(key) ?? '']));
}

const conditionText = ({ field, op, value }: Condition) => `${field} ${op} ${value ?? ''}`.trim();

/** A layer's title, with what narrows it. */
export function narrowed({ title }: Layer, where: Condition[] = []): string {
  return where.length > 0 ? `${title} (${where.map(conditionText).join(', ')})` : title;
}

/** Conditions that leave nothing to compare with are far likelier a slip than a question. */
export function noneMatches(layer: Layer, where: Condition[]): KasugaiError {
  const text = where.map(conditionText).join(', ');

  return new KasugaiError('notFound', {
    en: `No feature of "${layer.title}" has ${text}. describeLayer lists the values, and the op "contains" matches part of one.`,
    ja: `「${layer.title}」に、条件（${text}）に当てはまる地物はありません。`,
  });
}

/** Each row by its title and the computed fields, so that many fit. One with no title is given whole. */
export function listed({ layer, rows, rowCount }: Added, fields: string[]) {
  return {
    ...(rows.length < rowCount && {
      more: `Only the first ${rows.length} of ${rowCount} rows are here. queryLayers reads all of the new layer.`,
    }),
    indexesIn: layer.title,
    rows: rows.map(({ index, title, properties }) => ({
      index,
      ...(title && { title }),
      ...Object.fromEntries(Object.entries(properties).filter(([key]) => fields.includes(key))),
      ...(!title && properties),
    })),
    layer,
  };
}
