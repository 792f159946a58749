/** Which layers a question about a hazard means. A computed layer never stands in for the site's. */
import { HAZARD_WORD, hazardsIn } from '../../../hazard-words.ts';
import type { Hazard } from '../../../shelter.ts';
import { HAZARD_HINT } from '../../../tools/analysis/here-values.ts';
import { findLayers, isNamed, layerFound, type Found, type LayerRow } from '../../find.ts';
import type { Recorder } from '../recorder.ts';
import { ANY_SHELTER, OPEN, type Topic } from './question.ts';

export const SHELTER = /shelter|evacuation|refuge|避難/i;
const NAMES_SHELTERS = new RegExp(ANY_SHELTER, 'i');
const ONLY_SHELTER = new RegExp(`^${ANY_SHELTER}$`, 'i');
/** What "open flood shelter" and "洪水に対応した避難所" have before the name of a layer. */
const QUALIFIER = new RegExp(
  `^(?:(?:${HAZARD_WORD})(?:[・やと]|用の?|向けの?|に?対応(?:の|した|している)?|[でに]使える|の|\\s*)|${OPEN})+`,
  'i',
);
const FLOODS: Hazard[] = ['flood', 'inlandFlood'];
/** Where water once stood, whatever it came from. */
const RECORD = /履歴|実績|過去|flooded|histor|record|\bpast\b/i;

type Row = LayerRow & { hazards?: Hazard[]; made?: object };

const listLayers = async (recorder: Recorder) =>
  (await recorder.read<{ layers: Row[] }>('listLayers', {})).layers;

const holdsShelters = ({ title, hazards }: Row) => !!hazards || SHELTER.test(title);

/** Of a layer, or of a feature. */
export const layerIdOf = ({ go }: Found) => (go.args as { name?: string }).name;

const idsOfComputed = (rows: Row[]) =>
  new Set<string | undefined>(rows.filter(({ made }) => made).map(({ id }) => id));

export const computedIds = async (recorder: Recorder) => idsOfComputed(await listLayers(recorder));

/** The layers to look for the nearest in, best first, and the hazard to match shelters to. */
export async function nearestLayers(
  what: string,
  asked: Hazard | undefined,
  recorder: Recorder,
): Promise<{ layers: Found[]; hazard?: Hazard }> {
  const rows = await listLayers(recorder);
  const computed = idsOfComputed(rows);
  const isMeant = (layer: Found) => !computed.has(layerIdOf(layer)) || isNamed(what)(layer);
  const meant = (test: (row: Row) => unknown) => rows.filter(test).map(layerFound).filter(isMeant);
  const matching = async (words: string) => (await findLayers(words, recorder.lookUp)).found;

  // A fire station is no shelter from fires.
  const isShelter = SHELTER.test(what);
  const qualifier = (isShelter && QUALIFIER.exec(what)?.[0]) || '';
  const bare = what.slice(qualifier.length);
  const hazard = asked ?? hazardsIn(qualifier).at(-1);

  const whole = await matching(what);
  const loose = qualifier ? await matching(bare) : whole;
  const named = whole.filter(isMeant);
  const shelters = meant(({ title, hazards }) => hazards ?? NAMES_SHELTERS.test(title));
  const tiers = [named, loose.filter(isMeant), ONLY_SHELTER.test(bare) ? shelters : []];
  const layers = [
    ...(tiers.find((tier) => tier.length > 0) ?? []),
    ...loose.filter((layer) => !isMeant(layer)),
  ];
  if (!hazard || !isShelter) return { layers, hazard };

  const telling = meant(({ hazards }) => hazards?.includes(hazard));
  const isAmong = (list: Found[]) => (layer: Found) =>
    list.some((one) => layerIdOf(one) === layerIdOf(layer));
  // "津波避難ビル" is a layer's own name, whatever other layers say of tsunamis.
  if (!asked && named.length > 0 && !isAmong(telling)(named[0]!)) return { layers };

  const others = layers.filter((layer) => !isAmong(telling)(layer));
  const best = telling.toSorted((a, b) => +isAmong(layers)(b) - +isAmong(layers)(a));

  return { layers: [...best, ...others], hazard };
}

function hazardsNamedBy({ title, group }: Row): Hazard[] {
  const own = hazardsIn(title);

  return own.length > 0 ? own : hazardsIn(group);
}

/** The site's layers that are named for a hazard, and are not its shelters. */
export async function hazardMaps(topic: Topic, recorder: Recorder): Promise<LayerRow[]> {
  const maps = (await listLayers(recorder)).filter((row) => !row.made && !holdsShelters(row));
  const namedFor = (wanted: Hazard[]) =>
    maps.filter((row) => hazardsNamedBy(row).some((one) => wanted.includes(one)));

  if (topic === 'any') {
    return maps.filter(
      (row) => hazardsNamedBy(row).length > 0 || HAZARD_HINT.test(`${row.group} ${row.title}`),
    );
  }
  if (topic === 'riverFlood' && namedFor(['flood']).every(({ title }) => RECORD.test(title))) {
    return [];
  }

  return namedFor(topic === 'flood' || topic === 'riverFlood' ? FLOODS : [topic]);
}
