/** What `bufferLayer` and `overlayLayers` do. */
import type { Analysis } from '../../data/analysis/contract.ts';
import type { Totals } from '../../data/analysis/overlay/rows.ts';
import type { Phrase } from '../../language.ts';
import { MIN_BUFFER_METERS } from '../../overlay-limits.ts';
import type { OptionEdits } from '../../project/line-edits.ts';
import { findLayer } from '../../project/lookup.ts';
import type { Layer } from '../../project/model.ts';
import { invalidArguments } from '../define-tool.ts';
import type { ToolContext } from '../tool.ts';
import { analyze, type Basis } from './analyze.ts';
import { inherited, listed, narrowed, noneMatches } from './result-rows.ts';
import type { BufferArgs, OverlayArgs } from './overlay.ts';
import { addResultLayer } from './result-layer.ts';

const TASKS = {
  buffer: { en: 'Drawing the buffer', ja: 'バッファーを作成しています' },
  cut: { en: 'Overlaying the layers', ja: 'レイヤーを重ね合わせています' },
  dissolve: { en: 'Merging the features', ja: '地物を融合しています' },
};

const CUTS = {
  intersect: (a: string, b: string) => ({ en: `${a} by ${b}`, ja: `${a}と${b}の重なり` }),
  clip: (a: string, b: string) => ({ en: `${a} inside ${b}`, ja: `${b}の範囲内の${a}` }),
  difference: (a: string, b: string) => ({ en: `${a} outside ${b}`, ja: `${b}の範囲外の${a}` }),
};

const LARGEST_FIRST = { orderBy: 'area_m2' };
const MEASURES = ['area_m2', 'length_m', 'percent', 'count'];
/** A shelter that is cut out of a layer is still a shelter. */
const KEPT_OPTIONS = ['label', 'symbol', 'marker-symbol', 'hazards', 'status'];

interface Making {
  title: string | undefined;
  method: Phrase;
  style: OptionEdits;
  /** Rows are listed with all their fields, since a title does not tell them apart. */
  listsAll?: boolean;
}

async function shown<Facts extends Totals>(
  { computed, facts, warnings, basis }: Analysis<Facts> & { basis: Basis },
  { listsAll, ...making }: Making,
  context: ToolContext,
) {
  const answer = {
    ...facts,
    ...(warnings.length > 0 && { warnings: warnings.map(({ en }) => en) }),
  };
  if (!computed) return { ...answer, note: 'Nothing is left, so no layer was made.', rows: [] };

  // Among the attributes may be colours, which suited the shapes that they came with.
  const style = { ...making.style, own_style: 'off' };
  const added = await addResultLayer({ ...making, computed, basis, warnings, style }, context);

  return {
    ...answer,
    ...(facts.summedAreaSquareMeters !== undefined && {
      note: 'summedAreaSquareMeters counts ground again for each row that overlaps. The ground covered is areaSquareMeters, here or from measure.',
    }),
    ...listed(added, listsAll ? computed.fields : MEASURES),
  };
}

export async function buffer(args: BufferArgs, context: ToolContext) {
  const { name, distanceMeters: meters, dissolve, where, title } = args;
  if (Math.abs(meters) < MIN_BUFFER_METERS) {
    throw invalidArguments('bufferLayer', [
      `"distanceMeters" is in metres, and at least ${MIN_BUFFER_METERS} either way`,
    ]);
  }

  const layer = findLayer(context.store.state, name);
  const analysis = await analyze(
    {
      kernel: 'buffer',
      task: TASKS.buffer,
      inputs: [{ layer, where }],
      options: { meters, dissolve },
      preview: LARGEST_FIRST,
    },
    context,
  );
  if (where?.length && analysis.facts.inputCount === 0) throw noneMatches(layer, where);

  const subject = narrowed(layer, where);
  const distance = `${Math.abs(meters).toLocaleString('en')} m`;
  const method =
    meters > 0
      ? { en: `Within ${distance} of ${subject}`, ja: `${subject}から ${distance} の範囲` }
      : { en: `${subject} shrunk by ${distance}`, ja: `${subject}を ${distance} 縮めた範囲` };
  // Buffers pile up, and what they surround must show through.
  const style = { fill_opacity: '0.2' };

  return shown(analysis, { title, method, style }, context);
}

async function dissolve(layer: Layer, { by, where, title }: OverlayArgs, context: ToolContext) {
  const analysis = await analyze(
    {
      kernel: 'dissolve',
      task: TASKS.dissolve,
      inputs: [{ layer, where, fields: by ? [by] : [] }],
      options: { by },
      preview: LARGEST_FIRST,
    },
    context,
  );
  if (where?.length && analysis.facts.inputCount === 0) throw noneMatches(layer, where);

  const subject = narrowed(layer, where);
  const method = by
    ? { en: `${subject} merged by ${by}`, ja: `${subject}（${by}ごとに融合）` }
    : { en: `${subject} merged`, ja: `${subject}（融合）` };

  return shown(analysis, { title, method, style: {}, listsAll: true }, context);
}

export async function overlay(args: OverlayArgs, context: ToolContext) {
  const { name, operation, by, where, otherWhere, title } = args;
  const refuse = (issue: string) => invalidArguments('overlayLayers', [issue]);
  const layer = findLayer(context.store.state, name);

  if (operation === 'dissolve') {
    if (args.other || otherWhere?.length) throw refuse('dissolve takes one layer, and no "other"');

    return dissolve(layer, args, context);
  }
  if (!args.other) throw refuse(`${operation} needs "other", the layer of polygons that cuts`);
  if (by) throw refuse('"by" is only for dissolve');

  const other = findLayer(context.store.state, args.other);
  const inputs = [
    { layer, where },
    { layer: other, where: otherWhere },
  ];
  const analysis = await analyze(
    { kernel: 'cut', task: TASKS.cut, inputs, options: { operation }, preview: LARGEST_FIRST },
    context,
  );
  const { inputCount, otherCount } = analysis.facts;
  if (where?.length && inputCount === 0) throw noneMatches(layer, where);
  if (otherWhere?.length && otherCount === 0) throw noneMatches(other, otherWhere);

  const making = {
    title,
    method: CUTS[operation](narrowed(layer, where), narrowed(other, otherWhere)),
    style: inherited(layer, KEPT_OPTIONS, context),
    listsAll: operation === 'intersect',
  };

  return shown(analysis, making, context);
}
