import type { Position } from '../../data/contract.ts';
import { findLayer } from '../../project/lookup.ts';
import { invalidArguments } from '../define-tool.ts';
import type { ToolContext } from '../tool.ts';
import { analyze } from './analyze.ts';
import { measurePath } from './measure-path.ts';

interface Args {
  points?: Position[];
  closed?: boolean;
  name?: string;
  index?: number;
}

export async function measure({ points, closed, name, index }: Args, context: ToolContext) {
  if (points && name === undefined && index === undefined) return measurePath(points, !!closed);
  if (points || name === undefined) {
    throw invalidArguments('measure', ['give either "points", or "name" and perhaps "index"']);
  }

  const layer = findLayer(context.store.state, name);
  const task = { en: `Measuring ${layer.title}`, ja: `「${layer.title}」を計測中` };
  const { facts, warnings } = await analyze(
    { kernel: 'measure', task, inputs: [{ layer }], options: { index } },
    context,
  );

  return {
    layer: layer.title,
    ...facts,
    ...(facts.summedAreaSquareMeters !== undefined && {
      note: 'Features overlap. areaSquareMeters is the ground covered, each place once.',
    }),
    warnings: warnings.map(({ en }) => en),
  };
}
