/** What `lineOfSight` does. */
import type { Position } from '../../data/contract.ts';
import { distanceText } from '../../distance-text.ts';
import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import type { ToolContext } from '../tool.ts';
import { affordable, elevationsAt, heightText, noData, toDecimeter } from './elevations.ts';
import { missingLength, placeOf, stationsAlong, type Station } from './stations.ts';

const SAMPLES = 4_000;
const LEAST_SPACING = 2;
const MAX_METERS = 500_000;
const MEAN_RADIUS = 6_371_000;
/** The share of the earth's curvature that light follows in standard air. */
const REFRACTION = 0.13;
/** Metres. A line that runs along an even slope must not be blocked by rounding. */
const GRAZING = 0.05;

type End = Position & { height: number };

/**
 * The first station that hides the target, and how high above its ground the target would have to
 * be to show over all of them. Where `ground` has no height, the sea is taken to be.
 */
export function obstruction(
  stations: Pick<Station, 'distance'>[],
  ground: (number | null)[],
  [observer, target]: [number, number],
): { at: number; neededHeight: number } | undefined {
  const length = stations.at(-1)!.distance;
  const eye = ground[0]! + observer;
  let first: number | undefined;
  let needed = target;

  for (let at = 1; at < stations.length - 1; at++) {
    const { distance } = stations[at]!;
    const bulge = (distance * (length - distance) * (1 - REFRACTION)) / (2 * MEAN_RADIUS);
    const top = (ground[at] ?? 0) + bulge - GRAZING;
    const clearing = eye + ((top - eye) * length) / distance - ground.at(-1)!;

    if (clearing > target) first ??= at;
    needed = Math.max(needed, clearing);
  }

  return first === undefined ? undefined : { at: first, neededHeight: needed };
}

function caveatsOf(source: Phrase, missing: number): Phrase {
  const gap = distanceText(missing);

  return {
    en: `Only the ground is counted, not buildings or trees. ${missing ? `${gap} has no data and is taken to be sea. ` : ''}Source: ${source.en}.`,
    ja: `地形のみで判定し、建物や樹木は考慮していません。${missing ? `データのない ${gap} の区間は海面とみなしました。` : ''}出典：${source.ja}`,
  };
}

export async function sight(
  { observer, target }: { observer: End; target: End },
  context: ToolContext,
) {
  const count = affordable(SAMPLES, context);
  const { stations, spacing } = stationsAlong([[observer, target]], count, LEAST_SPACING);
  const length = stations.at(-1)!.distance;
  if (length > MAX_METERS) {
    throw new KasugaiError('tooLarge', {
      en: `The places are ${distanceText(length)} apart. The limit is ${distanceText(MAX_METERS)}.`,
      ja: `2 地点が ${distanceText(length)} 離れています（上限は ${distanceText(MAX_METERS)}）。`,
    });
  }

  context.task({ en: 'Checking the line of sight', ja: '見通しを調べています' });
  const { values, source, resolution } = await elevationsAt(stations, spacing, context);
  const groundOf = (value: number | null | undefined, where: Phrase) => {
    if (typeof value !== 'number') throw new KasugaiError('notFound', noData(where, source));

    return toDecimeter(value);
  };
  const from = groundOf(values[0], { en: 'at the observer', ja: '視点' });
  const to = groundOf(values.at(-1), { en: 'at the target', ja: '目標地点' });

  const blocked = obstruction(stations, values, [observer.height, target.height]);
  const place = blocked && placeOf(stations[blocked.at]!);
  const elevation = blocked && values[blocked.at];
  const needed = blocked && Math.ceil(blocked.neededHeight * 10) / 10;
  const missing = Math.round(missingLength(stations, values));
  const caveats = caveatsOf(source, missing);
  const verdict = place
    ? {
        en: `Blocked ${distanceText(place.distanceMeters)} from the observer. The target would show from ${heightText(needed!)} above its ground.`,
        ja: `視点から ${distanceText(place.distanceMeters)} の地点で遮られます。目標が地上 ${heightText(needed!)} 以上なら見通せます。`,
      }
    : { en: 'The ground does not block the view.', ja: '地形には遮られません。' };

  context.note({
    findings: [
      {
        subject: { en: 'Line of sight', ja: '見通し' }[context.language()],
        text: { en: `${verdict.en}\n${caveats.en}`, ja: `${verdict.ja}\n${caveats.ja}` },
        tone: blocked ? 'alert' : missing ? 'unknown' : 'plain',
      },
    ],
  });

  return {
    visible: !blocked,
    distanceMeters: toDecimeter(length),
    observer: { groundElevationMeters: from, height: observer.height },
    target: { groundElevationMeters: to, height: target.height },
    ...(place && {
      blockedAt: {
        ...place,
        elevationMeters: typeof elevation === 'number' ? toDecimeter(elevation) : null,
      },
      neededTargetHeight: needed,
    }),
    missingMeters: missing,
    spacingMeters: toDecimeter(spacing),
    resolutionMeters: resolution,
    source: source.en,
    note: `${caveats.en} The earth's curvature and standard refraction are allowed for.`,
  };
}
