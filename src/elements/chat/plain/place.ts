/** Which place a question is about. An answer never rests on a guess at it. */
import type { Position } from '../../../data/contract.ts';
import { chord } from '../../../ellipsoid.ts';
import type { Language } from '../../../language.ts';
import { comparable } from '../../../services/japanese-address.ts';
import { findFeatures, findPlaces, isNamed, merge, type Found } from '../../find.ts';
import type { Recorder } from '../recorder.ts';
import { computedIds, layerIdOf } from './layer-choice.ts';
import { PLACE_PHRASES } from './place-phrases.ts';
import { foundIn, MAX_CHOICES } from './search.ts';
import { PHRASES } from './phrases.ts';

/** A school is in one layer by its gate, and in another by its gym. */
const SAME_PLACE_METERS = 200;
const DECIMALS = 6;

/** The chat is not told where the user is, or lives. */
const PERSONAL = new RegExp(
  `^(?:${[
    "i|me|we|us|home|work|(?:my|our) .+|current (?:location|position)|where (?:i|we)(?: am|'m| are| live)",
    '(?:私|わたし|僕|ぼく|俺|自分|うち|ウチ)(?:たち)?(?:の.+)?',
    '(?:お?(?:家|うち)|いえ|ご?自宅|(?:我|わ)が家|実家|職場|会社|近所|現在(?:地|位置)|(?:今|いま)いる(?:場所|ところ|所))(?:の?(?:近く|近所|あたり|辺り|周辺|付近|前))?',
  ].join('|')})$`,
  'i',
);
/** How a button names a place that its name alone would not find again. */
const PINNED = /^(?<title>.+) \((?<latitude>-?\d+\.\d+), (?<longitude>-?\d+\.\d+)\)$/;

export interface Located {
  title: string;
  position: Position;
}

/** Words that ask the same question about another place; without one, about the centre of the view. */
export type Rewording = (place?: string) => string;

/** Of an address, only one with a number names a spot. It may be typed without its prefecture. */
const isSpotOf = (words: string) => (found: Found) =>
  found.kind === 'place' && !found.detail
    ? /\d$/.test(comparable(words)) && comparable(found.title).endsWith(comparable(words))
    : isNamed(words)(found);

const isSame = (a: Found, b: Found) =>
  isNamed(a.title)(b) && chord(a.position!, b.position!) < SAME_PLACE_METERS;

const distinct = (found: Found[]) =>
  found.filter((one, at) => !found.slice(0, at).some((earlier) => isSame(earlier, one)));

/** Those with exactly that name, else all that the words may mean. */
async function candidatesFor(words: string, recorder: Recorder) {
  const computed = await computedIds(recorder);
  const { found, problem } = await findFeatures(words, recorder.lookUp);
  const features = { found: found.filter((one) => !computed.has(layerIdOf(one))), problem };
  const all = features.found.some(isNamed(words))
    ? features.found
    : foundIn(words, merge(words, [await findPlaces(words, recorder.lookUp), features]));
  const exact = all.filter(isSpotOf(words));
  // The search has put a place of this town ahead of one elsewhere that has the very name.
  if (exact[0]?.kind === 'place' && exact[0] !== all[0])
    return { isExact: false, places: distinct(all) };

  return { isExact: exact.length > 0, places: distinct(exact.length > 0 ? exact : all) };
}

function wordsFor(place: Found, among: Found[]): string {
  const { title, kind, position } = place;
  const isUnique = kind === 'feature' && among.filter(isNamed(title)).length === 1;
  const degrees = [position!.latitude, position!.longitude].map((one) => one.toFixed(DECIMALS));

  return isUnique ? title : `${title} (${degrees.join(', ')})`;
}

async function resolve(words: string, reword: Rewording, recorder: Recorder, language: Language) {
  const { title, latitude, longitude } = PINNED.exec(words)?.groups ?? {};
  if (title) return { title, position: { latitude: +latitude!, longitude: +longitude! } };

  if (PERSONAL.test(words)) {
    const { askAddress, sample, instead, center } = PLACE_PHRASES;

    recorder.say(askAddress(reword(sample[language])));
    recorder.offer(instead, [{ title: center[language], detail: '', go: reword() }]);

    return undefined;
  }

  const { isExact, places } = await candidatesFor(words, recorder);
  if (isExact && places.length === 1) return places[0] as Located;

  const choices = places.slice(0, MAX_CHOICES).map((place) => ({
    title: place.title,
    detail: place.detail || PLACE_PHRASES.representative[language],
    go: reword(wordsFor(place, places)),
  }));

  recorder.say(places.length > 0 ? PLACE_PHRASES.whichPlace(words) : PHRASES.nothingFound(words));
  recorder.offer(PLACE_PHRASES.candidates, choices);

  return undefined;
}

/** Undefined if the words do not name one place. The user has then been told, or asked which. */
export async function locate(
  words: string,
  reword: Rewording,
  recorder: Recorder,
  language: Language,
): Promise<Located | undefined> {
  const place = await resolve(words, reword, recorder, language);

  // Findings about its position are then headed by its name.
  if (place) {
    const places = [{ title: place.title, ...place.position }];

    recorder.show({ sources: [], findings: [], places });
  }

  return place;
}
