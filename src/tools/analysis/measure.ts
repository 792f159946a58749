import { findLayer } from '../../project/lookup.ts';
import { invalidArguments } from '../define-tool.ts';
import type { ToolContext } from '../tool.ts';
import { analyze } from './analyze.ts';
import { narrowed, noneMatches } from './result-rows.ts';
import { measurePath } from './measure-path.ts';
import type { MeasureArgs } from './overlay.ts';

export async function measure(args: MeasureArgs, context: ToolContext) {
  const { points, closed, name, index, where } = args;
  if (points && (name ?? index ?? where?.[0]) === undefined) return measurePath(points, !!closed);
  if (points || name === undefined) {
    throw invalidArguments('measure', ['give either "points", or "name" and perhaps "index"']);
  }

  const layer = findLayer(context.store.state, name);
  const task = { en: `Measuring ${layer.title}`, ja: `「${layer.title}」を計測中` };
  const { facts, warnings } = await analyze(
    { kernel: 'measure', task, inputs: [{ layer, where }], options: { index } },
    context,
  );
  if (where?.length && facts.count === 0) throw noneMatches(layer, where);

  return {
    layer: narrowed(layer, where),
    ...facts,
    ...(facts.summedAreaSquareMeters !== undefined && {
      note: 'Features overlap. areaSquareMeters is the ground covered, each place once.',
    }),
    ...(warnings.length > 0 && { warnings: warnings.map(({ en }) => en) }),
  };
}
