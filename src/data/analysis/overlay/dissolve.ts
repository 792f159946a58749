import { isEmpty } from '../../clipping/pieces.ts';
import type { Kernel, MadeFeatures } from '../kernel.ts';
import { merged } from './merge.ts';
import { Rows, type Totals } from './rows.ts';
import { Source, ticker } from './source.ts';

interface Options {
  /** The name of the input's one column. Without it, all features become one. */
  by?: string;
}

/** 1 and "1" are one group, and so are a blank and no value. */
const keyOf = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

export const run: Kernel<Options, Totals & { inputCount: number }> = ([input], { by }, report) => {
  const source = new Source(input!);
  const tick = ticker(report, source.features.length);
  const valueOf = (feature: number) => input!.columns[0]?.(feature) ?? null;
  const groups = new Map<string, number[]>();

  for (const feature of source.features) {
    const key = keyOf(valueOf(feature) ?? '');

    if (!groups.get(key)?.push(feature)) groups.set(key, [feature]);
  }

  const rows = new Rows();
  const kept = [...groups.values()].filter((group) => {
    const pieces = merged(source, group, tick);

    return !isEmpty(pieces) && rows.add(pieces);
  });
  const columns: MadeFeatures['columns'] = [['count', kept.map(({ length }) => length)]];

  if (by !== undefined) {
    const isTaken = /^(count|area_m2|length_m)$/i.test(by);

    columns.unshift([isTaken ? `${by}_2` : by, kept.map(([first]) => valueOf(first!))]);
  }

  const { features, totals } = rows.finish([undefined], columns);

  return {
    features,
    facts: { ...totals, inputCount: source.features.length },
    warnings: source.warnings,
  };
};
