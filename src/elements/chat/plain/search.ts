import { KasugaiError } from '../../../errors.ts';
import { findAll, type Findings, type Found } from '../../find.ts';
import type { Recorder } from '../recorder.ts';
import { PHRASES } from './phrases.ts';

export const MAX_CHOICES = 5;

/** Finding nothing because a search failed is an error. */
export function foundIn(words: string, { found, problem }: Findings): Found[] {
  if (found.length === 0 && problem) {
    throw new KasugaiError('failed', PHRASES.searchFailed(words, problem));
  }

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
