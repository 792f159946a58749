import type { Analysis } from '../../data/analysis/contract.ts';
import type { Totals } from '../../data/analysis/overlay/rows.ts';
import type { Phrase } from '../../language.ts';
import { MIN_BUFFER_METERS } from '../../overlay-limits.ts';
import { findLayer } from '../../project/lookup.ts';
import type { Layer } from '../../project/model.ts';
import { invalidArguments } from '../define-tool.ts';
import type { ToolContext } from '../tool.ts';
import { analyze } from './analyze.ts';
import { addResultLayer } from './result-layer.ts';

/** The features keep their attributes, among which may be colours that suited another shape. */
const STYLE = { own_style: 'off' };

const CUTS = {
  intersect: (a: string, b: string) => ({ en: `${a} by ${b}`, ja: `${a}と${b}の重なり` }),
  clip: (a: string, b: string) => ({ en: `${a} inside ${b}`, ja: `${b}の範囲内の${a}` }),
  difference: (a: string, b: string) => ({ en: `${a} outside ${b}`, ja: `${b}の範囲外の${a}` }),
};

interface Making {
  from: Layer[];
  title: string | undefined;
  method: Phrase;
}

/** What the workers are asked, whatever the kernel. The largest rows lead. */
const requestOf = ({ from, method }: Making) => ({
  task: method,
  inputs: from.map((layer) => ({ layer })),
  preview: { orderBy: 'area_m2' },
});

async function shown<Facts extends Totals>(
  { computed, facts, warnings }: Analysis<Facts>,
  making: Making,
  context: ToolContext,
) {
  const result = { ...making, computed: computed!, warnings, style: STYLE };

  return {
    ...facts,
    ...(facts.summedAreaSquareMeters !== undefined && {
      note: 'summedAreaSquareMeters counts ground once for each row over it. measure gives the ground covered.',
    }),
    warnings: warnings.map(({ en }) => en),
    ...(await addResultLayer(result, context)),
  };
}

export async function buffer(
  args: { name: string; distanceMeters: number; dissolve: boolean; title?: string },
  context: ToolContext,
) {
  const { name, distanceMeters: meters, dissolve, title } = args;
  if (Math.abs(meters) < MIN_BUFFER_METERS) {
    throw invalidArguments('bufferLayer', [
      `"distanceMeters" is in metres, and at least ${MIN_BUFFER_METERS} either way`,
    ]);
  }

  const layer = findLayer(context.store.state, name);
  const distance = `${Math.abs(meters).toLocaleString('en')} m`;
  const method =
    meters > 0
      ? { en: `Within ${distance} of ${layer.title}`, ja: `${layer.title}から ${distance} の範囲` }
      : {
          en: `${layer.title} shrunk by ${distance}`,
          ja: `${layer.title}を ${distance} 縮めた範囲`,
        };
  const making = { from: [layer], title, method };
  const options = { meters, dissolve };

  return shown(
    await analyze({ ...requestOf(making), kernel: 'buffer', options }, context),
    making,
    context,
  );
}

interface OverlayArgs {
  name: string;
  operation: keyof typeof CUTS | 'dissolve';
  overlay?: string;
  by?: string;
  title?: string;
}

async function dissolve(layer: Layer, { by, title }: OverlayArgs, context: ToolContext) {
  const method = by
    ? { en: `${layer.title} merged by ${by}`, ja: `${layer.title}（${by}ごとに融合）` }
    : { en: `${layer.title} merged`, ja: `${layer.title}（融合）` };
  const making = { from: [layer], title, method };
  const inputs = [{ layer, fields: by ? [by] : [] }];

  return shown(
    await analyze({ ...requestOf(making), inputs, kernel: 'dissolve', options: { by } }, context),
    making,
    context,
  );
}

export async function overlay(args: OverlayArgs, context: ToolContext) {
  const { name, operation, overlay, by, title } = args;
  const refusal = (issue: string) => invalidArguments('overlayLayers', [issue]);
  const layer = findLayer(context.store.state, name);

  if (operation === 'dissolve') {
    if (overlay) throw refusal('dissolve takes one layer, so leave out "overlay"');

    return dissolve(layer, args, context);
  }
  if (!overlay) throw refusal(`${operation} needs "overlay", the polygon layer that cuts`);
  if (by) throw refusal('"by" is only for dissolve');

  const cutter = findLayer(context.store.state, overlay);
  const method = CUTS[operation](layer.title, cutter.title);
  const making = { from: [layer, cutter], title, method };

  return shown(
    await analyze({ ...requestOf(making), kernel: 'cut', options: { operation } }, context),
    making,
    context,
  );
}
