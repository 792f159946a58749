import type { Language } from '../../../language.ts';
import { findFeatures, findLayers, findPlaces, isNamed, merge, type Found } from '../../find.ts';
import type { Choice } from '../exchange.ts';
import type { Recorder } from '../recorder.ts';
import { distanceText, PHRASES } from './phrases.ts';
import { foundIn, MAX_CHOICES } from './search.ts';

const RESULT_COUNT = 3;
const MAX_LAYER_CHOICES = 12;

interface NearestResult {
  layer: string;
  layerId: string;
  source?: string;
  results: { index: number; title: string; distanceMeters: number; bearingDegrees: number }[];
}

/** A place outranks a feature that merely mentions it, such as a police box named for a station. */
async function locate(words: string, { lookUp }: Recorder): Promise<Found | undefined> {
  const features = await findFeatures(words, lookUp);

  return (
    features.found.find(isNamed(words)) ??
    foundIn(words, merge(words, [await findPlaces(words, lookUp), features]))[0]
  );
}

/** Answers "nearest X to Y" from the layer named X. */
export async function answerNearest(
  { what, from }: { what: string; from?: string },
  recorder: Recorder,
  language: Language,
): Promise<void> {
  const askAbout = ({ title, detail }: Found): Choice => ({
    title,
    detail,
    go: PHRASES.nearestQuestion(title, from)[language],
  });

  const [layer, ...otherLayers] = (await findLayers(what, recorder.lookUp)).found;
  if (!layer) {
    const { found } = await findLayers('', recorder.lookUp);
    if (found.length === 0) return recorder.say(PHRASES.noLayers);

    return recorder.offer(
      PHRASES.whichLayer(what),
      found.slice(0, MAX_LAYER_CHOICES).map(askAbout),
    );
  }

  const origin = from ? await locate(from, recorder) : undefined;
  if (from && !origin) return recorder.say(PHRASES.nothingFound(from));

  try {
    const args = { ...layer.go.args, ...origin?.position, limit: RESULT_COUNT };
    await report(await recorder.read<NearestResult>('findNearest', args), origin, recorder);
  } finally {
    // Also when the first layer could not answer: it may be a picture of the same subject.
    recorder.offer(PHRASES.otherLayers, otherLayers.slice(0, MAX_CHOICES).map(askAbout));
  }
}

async function report(answer: NearestResult, origin: Found | undefined, recorder: Recorder) {
  const { layer, layerId, source } = answer;
  const [nearest, ...next] = answer.results.map((row) => ({
    ...row,
    title: row.title || `#${row.index + 1}`,
    detail: distanceText(row.distanceMeters),
    go: { name: 'showFeature', args: { name: layerId, index: row.index } },
  }));
  if (!nearest) return recorder.say(PHRASES.noFeatures(layer));

  // The answer stands even where the map cannot fly.
  await recorder.call(nearest.go.name, nearest.go.args);
  recorder.say(PHRASES.nearest({ ...nearest, layer, from: origin?.title }));
  recorder.mention(PHRASES.source(source || layer));
  recorder.offer(PHRASES.nextNearest, next);
}
