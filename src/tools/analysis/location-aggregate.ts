/** What `aggregateByArea` does. */
import type { AggregateFacts } from '../../data/analysis/location/aggregate.ts';
import type { Phrase } from '../../language.ts';
import { findLayer } from '../../project/lookup.ts';
import { invalidArguments } from '../define-tool.ts';
import type { ToolContext } from '../tool.ts';
import { analyze } from './analyze.ts';
import { inherited, listed, narrowed, noneMatches } from './result-rows.ts';
import type { AggregateArgs } from './location.ts';
import { addResultLayer } from './result-layer.ts';

type Statistic = NonNullable<AggregateArgs['statistic']>;

/** That a page's script is given without a layer. */
const MAX_ROWS = 250_000;
const TASK = { en: 'Counting by area', ja: '区域ごとに集計しています' };

const RULES = {
  point: 'A point on a shared border counts once.',
  center: 'A line or polygon counts where its center is, with its whole value.',
  intersects:
    'A line, polygon or multipoint counts in every area that it meets, with its whole value.',
};

function countingOf({ rules, inSeveralAreas }: AggregateFacts): string {
  const repeats = `${inSeveralAreas} features count in more than one area${rules.includes('intersects') ? '' : ', since areas overlap'}: the rows add up to more than the features.`;

  return [...rules.map((rule) => RULES[rule]), ...(inSeveralAreas > 0 ? [repeats] : [])].join(' ');
}

function methodOf(subject: string, by: Phrase, statistic: Statistic, field?: string): Phrase {
  const [en, ja] = {
    count: ['Count of', 'の件数'],
    sum: [`Sum of ${field} of`, `の${field}の合計`],
    mean: [`Mean ${field} of`, `の${field}の平均`],
  }[statistic];

  return { en: `${en} ${subject} by ${by.en}`, ja: `${subject}${ja}（${by.ja}別）` };
}

export async function aggregate(args: AggregateArgs, context: ToolContext) {
  const { cellMeters, field, countBy, where, areasWhere, title, draw = true } = args;
  const { statistic = field ? 'sum' : 'count' } = args;
  const refuse = (issue: string) => invalidArguments('aggregateByArea', [issue]);

  if (!args.areas === !cellMeters) throw refuse('give either "areas" or "cellMeters"');
  if (cellMeters && areasWhere?.length) throw refuse('"areasWhere" needs "areas"');
  if (statistic !== 'count' && !field) throw refuse(`the statistic "${statistic}" needs "field"`);

  const layer = findLayer(context.store.state, args.name);
  const areas = args.areas ? findLayer(context.store.state, args.areas) : undefined;
  const { computed, rows, facts, warnings, basis } = await analyze(
    {
      kernel: 'aggregate',
      task: TASK,
      inputs: [
        { layer, where, fields: field ? [field] : [] },
        ...(areas ? [{ layer: areas, where: areasWhere }] : []),
      ],
      options: { cellMeters, field, countBy },
      preview: { orderBy: statistic, ...(!draw && context.trusted && { limit: MAX_ROWS }) },
      isUndrawn: !draw,
    },
    context,
  );
  if (areas && areasWhere?.length && facts.areaCount === 0) throw noneMatches(areas, areasWhere);

  const { total, inNoArea, inSeveralAreas, areaCount, emptyAreaCount, values } = facts;
  const answer = {
    total,
    inAreas: total - inNoArea,
    inNoArea,
    inSeveralAreas,
    areaCount,
    emptyAreaCount,
    ...(values && { values }),
    counting: countingOf(facts),
  };
  if (rows) {
    return {
      ...answer,
      ...(warnings.length > 0 && { warnings: warnings.map(({ en }) => en) }),
      ...(rows.length < areaCount && { more: `Only the first ${rows.length} areas are here.` }),
      orderedBy: statistic,
      rows,
    };
  }
  if (!computed) return { ...answer, note: 'There are no areas, so no layer was made.', rows: [] };

  const by = areas
    ? { en: narrowed(areas, areasWhere), ja: narrowed(areas, areasWhere) }
    : { en: `${cellMeters} m grid`, ja: `${cellMeters} m メッシュ` };
  const added = await addResultLayer(
    {
      computed,
      basis,
      title,
      method: methodOf(narrowed(layer, where), by, statistic, field),
      warnings,
      above: areas,
      style: {
        ...(areas ? inherited(areas, ['label'], context) : { stroke_width: '0' }),
        color_by: statistic,
        // Quantiles leave too few classes where most areas have the same small count.
        method: 'natural',
        palette: 'purples',
        own_style: 'off',
      },
    },
    context,
  );

  return {
    ...answer,
    orderedBy: statistic,
    ...listed(added, values ? ['count', 'sum', 'mean'] : ['count']),
  };
}
