import { KasugaiError } from '../../../errors.ts';
import {
  findAll,
  findFeatures,
  findPlaces,
  isNamed,
  merge,
  type Findings,
  type Found,
} from '../../find.ts';
import type { Recorder } from '../recorder.ts';
import { PHRASES } from './phrases.ts';

export const MAX_CHOICES = 5;

/** Finding nothing because a search failed is an error. */
function foundIn(words: string, { found, problem }: Findings): Found[] {
  if (found.length === 0 && problem) {
    throw new KasugaiError('failed', PHRASES.searchFailed(words, problem));
  }

  return found;
}

/** A place outranks a feature that merely mentions it, such as a police box named for a station. */
export async function locate(words: string, recorder: Recorder): Promise<Found | undefined> {
  const { lookUp } = recorder;
  const features = await findFeatures(words, lookUp);
  const found =
    features.found.find(isNamed(words)) ??
    foundIn(words, merge(words, [await findPlaces(words, lookUp), features]))[0];

  // Findings about its position are then headed by its name.
  if (found?.position)
    recorder.show({
      sources: [],
      findings: [],
      places: [{ title: found.title, ...found.position }],
    });

  return found;
}

/** Goes to the best match for the words, and offers the others. */
export async function search(words: string, recorder: Recorder): Promise<void> {
  const [best, ...others] = foundIn(words, await findAll(words, recorder.lookUp, 'if-needed'));
  if (!best) return recorder.say(PHRASES.nothingFound(words));

  await recorder.act(best.go.name, best.go.args);
  recorder.say(PHRASES.found(best.title, best.detail));
  recorder.offer(PHRASES.otherMatches, others.slice(0, MAX_CHOICES));
}
