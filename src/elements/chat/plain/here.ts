import type { Position } from '../../../data/contract.ts';
import type { Hazard } from '../../../shelter.ts';
import type { Recorder } from '../recorder.ts';
import { hazardMaps } from './layer-choice.ts';
import { PHRASES } from './phrases.ts';
import { locate } from './search.ts';

/** Answers "is Y in the flood area" and "what is at Y". The findings under it are the answer. */
export async function answerHere(
  { at, hazard }: { at?: string; hazard?: Hazard },
  recorder: Recorder,
): Promise<void> {
  const layers = hazard && (await hazardMaps(hazard, recorder));
  if (hazard && layers?.length === 0) return recorder.say(PHRASES.noHazardMap(hazard));

  const place = at ? await locate(at, recorder) : undefined;
  if (at && !place) return recorder.say(PHRASES.nothingFound(at));

  const { latitude, longitude } =
    place?.position ?? (await recorder.read<{ center: Position }>('getCamera', {})).center;

  await recorder.act('featuresAt', { latitude, longitude, layers });
  // The answer stands even where the map cannot fly.
  if (place) await recorder.call('flyToFeature', { latitude, longitude });

  const hasFindings = recorder.exchange.grounds?.checks.length;
  recorder.say((hasFindings ? PHRASES.whatIsAt : PHRASES.nothingAt)(place?.title));
}
