/** What must be said of one shelter, wherever it is named. */
import * as v from 'valibot';
import type { NearestRow } from '../data/contract.ts';
import type { Finding, Place } from '../evidence.ts';
import type { Layer } from '../project/model.ts';
import { designationsOf, doubtOf } from '../shelter-text.ts';
import { fitFor, HAZARDS, outdated, STATUS_NAMES, type Hazard } from '../shelter.ts';
import type { ToolContext } from './tool.ts';

const HazardArgumentSchema = v.object({ hazard: v.picklist(HAZARDS) });
const NO_HAZARDS = {
  en: 'The data does not say which hazards it is for.',
  ja: '対象の災害はデータに記載がありません。',
};

export const nameOf = ({ title, index }: Pick<NearestRow, 'title' | 'index'>) =>
  title || `#${index + 1}`;

/** Whether one shelter is open, what it is not for, and what it is for: a line each. */
export function findingsOn(
  row: Pick<NearestRow, 'title' | 'index' | 'shelter'>,
  hazard?: Hazard,
): Finding[] {
  const { shelter } = row;
  if (!shelter) return [];

  const { status, conditional } = shelter;
  const [name, doubt] = [STATUS_NAMES[status], doubtOf(shelter)];
  const designations = designationsOf(shelter, hazard ? [hazard] : [])
    .map(({ heading, text }) => ({
      en: `${heading.en}: ${text.en}`,
      ja: `${heading.ja}：${text.ja}`,
    }))
    .reverse();
  const lines = [
    doubt
      ? { en: `${name.en}. ${doubt.en}`, ja: `${name.ja}。${doubt.ja}` }
      : { en: `Status: ${name.en}`, ja: `開設状況：${name.ja}` },
    ...(designations.length > 0 ? designations : [NO_HAZARDS]),
  ];
  const text = {
    en: lines.map(({ en }) => en).join('\n'),
    ja: lines.map(({ ja }) => ja).join('\n'),
  };
  const isUnfit = hazard && fitFor(shelter, hazard) !== 'yes';
  const isPlain = status === 'open' && designations.length > 0;
  const isAlert = !!conditional || isUnfit || (status !== 'open' && status !== 'unknown');

  return [{ subject: nameOf(row), text, tone: isAlert ? 'alert' : isPlain ? 'plain' : 'unknown' }];
}

/** Gives each place in a layer of shelters its finding, whichever tool has found it. */
export function withFindings(places: Place[], layer: Layer, { layers, call }: ToolContext) {
  const whole = layers.whole(layer);
  const hazard = v.is(HazardArgumentSchema, call.args) ? call.args.hazard : undefined;

  return Promise.all(
    places.map(async (place): Promise<Place> => {
      const { name, index, title } = place;
      if (!whole || name !== layer.id || index === undefined) return place;

      const row = await layers
        .call((engine) => engine.feature(whole.key, index, whole.style.label))
        .catch(() => undefined);
      // An update may have come since the search.
      if (row?.title !== title) return place;

      return {
        ...place,
        finding: findingsOn(layers.problem(layer) ? outdated(row) : row, hazard)[0],
      };
    }),
  );
}
