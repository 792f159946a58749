import type { Position } from '../../../data/contract.ts';
import type { Language } from '../../../language.ts';
import type { Recorder } from '../recorder.ts';
import { hazardMaps } from './layer-choice.ts';
import { PLACE_PHRASES } from './place-phrases.ts';
import { locate } from './place.ts';
import type { Topic } from './question.ts';

/** Answers "is Y in the flood area" and "what is at Y". The findings under it are the answer. */
export async function answerHere(
  { at, hazard }: { at?: string; hazard?: Topic },
  recorder: Recorder,
  language: Language,
): Promise<void> {
  const { hereQuestion, noHazardMap, noVerdict, nothingAt, otherFloods, whatIsAt } = PLACE_PHRASES;
  const layers = hazard && (await hazardMaps(hazard, recorder)).map(({ id }) => id);

  if (hazard && layers?.length === 0) {
    const others = hazard === 'riverFlood' ? await hazardMaps('flood', recorder) : [];
    const go = hereQuestion(at, 'flood')[language];
    const detail = others.map(({ title }) => title).join(' · ');

    recorder.say(noHazardMap(hazard));

    return recorder.offer(otherFloods, detail ? [{ title: go, detail, go }] : []);
  }

  const reword = (place?: string) => hereQuestion(place, hazard)[language];
  const place = at ? await locate(at, reword, recorder, language) : undefined;
  if (at && !place) return;

  const { latitude, longitude } =
    place?.position ?? (await recorder.read<{ center: Position }>('getCamera', {})).center;

  await recorder.act('featuresAt', { latitude, longitude, layers });
  // The answer stands even where the map cannot fly.
  if (place) await recorder.call('flyToFeature', { latitude, longitude });

  const hasFindings = recorder.exchange.grounds?.checks.length;
  recorder.say((hazard === 'any' ? noVerdict : hasFindings ? whatIsAt : nothingAt)(place?.title));
}
