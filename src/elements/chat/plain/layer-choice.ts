/** Which layers a question about a hazard means. */
import { HAZARD_WORD, hazardsIn } from '../../../hazard-words.ts';
import type { Hazard } from '../../../shelter.ts';
import { findLayers, layerFound, type Found, type LayerRow } from '../../find.ts';
import type { Recorder } from '../recorder.ts';

const SHELTER = /shelter|evacuation|refuge|避難/i;
/** What "open flood shelter" and "洪水に対応した避難所" have before the name of a layer. */
const QUALIFIER = new RegExp(
  `^(?:(?:${HAZARD_WORD})(?:[・やと]|用の?|向けの?|に?対応(?:の|した|している)?|[でに]使える|の|\\s*)|open\\s+|(?:開|あ|空)いて(?:いる|る)|開設(?:中の|されている))+`,
  'i',
);
const FLOODS: Hazard[] = ['flood', 'inlandFlood'];

const listLayers = async (recorder: Recorder) =>
  (await recorder.read<{ layers: (LayerRow & { hazards?: Hazard[] })[] }>('listLayers', {})).layers;

/** The layers to look for the nearest in, best first, and the hazard to match shelters to. */
export async function nearestLayers(
  what: string,
  asked: Hazard | undefined,
  recorder: Recorder,
): Promise<{ layers: Found[]; hazard?: Hazard }> {
  const named = (await findLayers(what, recorder.lookUp)).found;
  // A fire station is no shelter from fires.
  const isShelter = SHELTER.test(what);
  const qualifier = (isShelter && QUALIFIER.exec(what)?.[0]) || '';
  const hazard = asked ?? hazardsIn(qualifier).at(-1);
  const layers =
    named.length > 0 || !qualifier
      ? named
      : (await findLayers(what.slice(qualifier.length), recorder.lookUp)).found;
  if (!hazard || !isShelter) return { layers, hazard };

  const telling = (await listLayers(recorder))
    .filter(({ hazards }) => hazards?.includes(hazard))
    .map(layerFound);
  const isAmong = (list: Found[]) => (layer: Found) =>
    list.some(({ go }) => JSON.stringify(go) === JSON.stringify(layer.go));
  // "津波避難ビル" is a layer's own name, whatever other layers say of tsunamis.
  if (!asked && named.length > 0 && !isAmong(telling)(named[0]!)) return { layers };

  const others = layers.filter((layer) => !isAmong(telling)(layer));
  const best = telling.toSorted((a, b) => +isAmong(layers)(b) - +isAmong(layers)(a));

  return { layers: [...best, ...others], hazard };
}

/** The ids of the layers that are named for a hazard, and are not its shelters. */
export async function hazardMaps(hazard: Hazard, recorder: Recorder): Promise<string[]> {
  const wanted = hazard === 'flood' ? FLOODS : [hazard];
  const isNamedForIt = ({ title, group }: LayerRow) => {
    const own = hazardsIn(title);

    return (own.length > 0 ? own : hazardsIn(group)).some((one) => wanted.includes(one));
  };

  return (await listLayers(recorder))
    .filter((layer) => isNamedForIt(layer) && !SHELTER.test(layer.title))
    .map(({ id }) => id);
}
