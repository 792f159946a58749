/** Which shelters to offer as the nearest, and which nearer ones to account for. */
import { fitFor, isTaking, type Shelter, type ShelterStatus } from '../../shelter.ts';
import type { Nearest, NearestQuery, NearestRow } from '../contract.ts';
import type { Shelters } from './shelters.ts';

/** For each kind of reason. */
const MAX_PASSED_OVER = 3;

type Test = (shelter: Shelter) => boolean;

/** `closest` gives the nearest of the features marked 1. `passes` marks those that meet `where`. */
export function nearestShelters(
  { kindOf, kinds, hazards }: Shelters,
  passes: Uint8Array,
  { hazard, includeClosed, isStale, limit }: NearestQuery,
  closest: (among: Uint8Array, limit: number) => NearestRow[],
): Nearest {
  const statusOf = ({ status }: Shelter) => (isStale ? 'unknown' : status);
  const nearestThat = (test: Test, most: number) => {
    const verdicts = kinds.map((shelter) => +test(shelter));

    return closest(
      passes.map((pass, feature) => pass & verdicts[kindOf[feature]!]!),
      most,
    );
  };

  const fits: Test = (shelter) =>
    !hazard || ['yes', 'conditional'].includes(fitFor(shelter, hazard));
  const fitting = kinds.map(fits);
  const counts: Partial<Record<ShelterStatus, number>> = {};
  let matching = 0;

  kindOf.forEach((kind, feature) => {
    if (!passes[feature] || !fitting[kind]) return;

    const status = statusOf(kinds[kind]!);

    counts[status] = (counts[status] ?? 0) + 1;
    matching++;
  });

  // On an ordinary day all are closed, and people still want to know which is theirs.
  const offersAll = includeClosed || !(counts.open ?? counts.crowded ?? counts.unknown);
  const isOffered: Test = (shelter) => fits(shelter) && (offersAll || isTaking(statusOf(shelter)));
  const isOpen: Test = (shelter) => ['open', 'crowded'].includes(statusOf(shelter));

  const rows = nearestThat(isOffered, limit);
  const [first] = rows;
  if (!first) return { rows, matching, shelters: { hazards, counts, passedOver: [] } };

  const passedOver = [
    ...nearestThat((shelter) => fits(shelter) && !isOffered(shelter), MAX_PASSED_OVER),
    ...nearestThat((shelter) => !fits(shelter), MAX_PASSED_OVER),
  ]
    .filter(({ distanceMeters }) => distanceMeters < first.distanceMeters)
    .sort((a, b) => a.distanceMeters - b.distanceMeters);
  const [nearestOpen] = isOpen(first.shelter!)
    ? []
    : nearestThat((shelter) => fits(shelter) && isOpen(shelter), 1);

  return { rows, matching, shelters: { hazards, counts, passedOver, nearestOpen } };
}
