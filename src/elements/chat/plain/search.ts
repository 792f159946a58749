import { KasugaiError } from '../../../errors.ts';
import { fold } from '../../../text.ts';
import { findFeatures, findLayers, findPlaces, type Findings, type Found } from '../../find.ts';
import type { Recorder } from '../recorder.ts';
import { PHRASES } from './phrases.ts';

export const MAX_CHOICES = 5;

export const isNamed = (words: string) => (found: Found) => fold(found.title) === fold(words);

/** An English plural also finds its singular. */
export async function layersNamed(words: string, { lookUp }: Recorder): Promise<Findings> {
  const findings = await findLayers(words, lookUp);
  const singular = words.replace(/(?<=[a-z]{3})s$/i, '');

  return findings.found.length > 0 || singular === words ? findings : findLayers(singular, lookUp);
}

/** Joins findings, exact names first. Finding nothing because a search failed is an error. */
export function ranked(words: string, findings: Findings[]): Found[] {
  const found = findings.flatMap((one) => one.found);
  const problem = findings.find((one) => one.problem)?.problem;
  if (found.length === 0 && problem) {
    throw new KasugaiError('failed', PHRASES.searchFailed(words, problem));
  }

  return [...new Set([...found.filter(isNamed(words)), ...found])];
}

/** Goes to the best match for the words, and offers the others. */
export async function search(words: string, recorder: Recorder): Promise<void> {
  const layers = await layersNamed(words, recorder);
  const findings = [layers];

  // Each search is slower than the last, and the last sends the words to another server.
  if (!layers.found.some(isNamed(words))) {
    const features = await findFeatures(words, recorder.lookUp);
    const isSettled = layers.found.length > 0 || features.found.some(isNamed(words));

    findings.push(features, ...(isSettled ? [] : [await findPlaces(words, recorder.lookUp)]));
  }

  const [best, ...others] = ranked(words, findings);
  if (!best) return recorder.say(PHRASES.nothingFound(words));

  await recorder.act(best.go.name, best.go.args);
  recorder.say(PHRASES.found(best.title, best.detail));
  recorder.offer(PHRASES.otherMatches, others.slice(0, MAX_CHOICES));
}
