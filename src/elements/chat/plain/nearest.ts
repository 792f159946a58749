import { distanceText } from '../../../distance-text.ts';
import { KasugaiError } from '../../../errors.ts';
import type { Language } from '../../../language.ts';
import { STATUS_NAMES, type Hazard, type Shelter } from '../../../shelter.ts';
import { findLayers, type Found } from '../../find.ts';
import type { Choice } from '../exchange.ts';
import type { Recorder } from '../recorder.ts';
import { nearestLayers, SHELTER } from './layer-choice.ts';
import { PHRASES } from './phrases.ts';
import { locate } from './place.ts';
import { OPEN } from './question.ts';
import { MAX_CHOICES } from './search.ts';

const RESULT_COUNT = 3;
const MAX_LAYER_CHOICES = 12;
const WANTS_OPEN = new RegExp(OPEN, 'i');

interface Row extends Partial<Shelter> {
  index: number;
  title: string;
  distanceMeters: number;
  bearingDegrees: number;
}

interface NearestResult {
  layer: string;
  layerId: string;
  hazard?: Hazard;
  cannotTell?: true;
  noneOpen?: true;
  results: Row[];
}

/** Answers "nearest X to Y" from the layer named X. */
export async function answerNearest(
  { what, from, hazard: asked }: { what: string; from?: string; hazard?: Hazard },
  recorder: Recorder,
  language: Language,
): Promise<void> {
  const { layers, hazard } = await nearestLayers(what, asked, recorder);
  const [layer, ...otherLayers] = layers;
  const askAbout = ({ title, detail }: Found, about?: Hazard): Choice => ({
    title,
    detail,
    go: PHRASES.nearestQuestion(title, from, about)[language],
  });

  if (!layer) {
    const { found } = await findLayers('', recorder.lookUp);
    if (found.length === 0) return recorder.say(PHRASES.noLayers);

    return recorder.offer(
      PHRASES.whichLayer(what),
      found.slice(0, MAX_LAYER_CHOICES).map((one) => askAbout(one, hazard)),
    );
  }

  const reword = (place?: string) => PHRASES.nearestQuestion(what, place, asked)[language];
  const origin = from ? await locate(from, reword, recorder, language) : undefined;
  if (from && !origin) return;

  try {
    const wanted = { limit: RESULT_COUNT, ...(hazard && { hazard }) };
    const answer = await ask({ ...layer.go.args, ...origin?.position, ...wanted }, recorder);

    await report(answer, { what, from: origin?.title }, recorder, language);
    if (answer.cannotTell) recorder.offer(PHRASES.whateverHazard, [askAbout(layer)]);
  } finally {
    // Also when the first layer could not answer: it may be a picture of the same subject.
    recorder.offer(
      PHRASES.otherLayers,
      otherLayers.slice(0, MAX_CHOICES).map((one) => askAbout(one, hazard)),
    );
  }
}

async function ask(args: object, recorder: Recorder): Promise<NearestResult> {
  const { result, caption, evidence } = await recorder.lookUp('findNearest', args);
  if (!result.ok) throw new KasugaiError(result.error.code, caption);

  recorder.show(evidence, args);

  return result as unknown as NearestResult;
}

function detailOf(
  { distanceMeters, status, conditional }: Row,
  language: Language,
  hazard?: Hazard,
) {
  return [
    distanceText(distanceMeters),
    status && status !== 'unknown' && STATUS_NAMES[status][language],
    hazard && conditional?.[hazard],
  ]
    .filter(Boolean)
    .join(' · ');
}

async function report(
  answer: NearestResult,
  { what, from }: { what: string; from?: string },
  recorder: Recorder,
  language: Language,
) {
  const { layer, layerId, hazard } = answer;
  const [nearest, ...next] = answer.results.map((row) => ({
    ...row,
    title: row.title || `#${row.index + 1}`,
    detail: detailOf(row, language, hazard),
    go: { name: 'showFeature', args: { name: layerId, index: row.index } },
  }));
  if (!nearest)
    return recorder.say(hazard ? PHRASES.noneFor(layer, hazard) : PHRASES.noFeatures(layer));

  const isShelter = SHELTER.test(what);
  const wantsOpen = isShelter && WANTS_OPEN.test(what);

  // The answer stands even where the map cannot fly.
  await recorder.call(nearest.go.name, nearest.go.args);
  if (answer.noneOpen) recorder.say(PHRASES.noneOpen);
  recorder.say(PHRASES.nearest({ ...nearest, layer, hazard, from, wantsOpen }));
  if (isShelter && !from) recorder.mention(PHRASES.notYourPlace);
  if (isShelter) recorder.mention(PHRASES.noOrder);
  recorder.offer(PHRASES.nextNearest, next);
}
