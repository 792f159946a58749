/** Puts the places that a service found in the order that people who use this map would expect. */
import { clamp } from '../clamp.ts';
import type { Bbox, Position } from '../data/contract.ts';
import { chord } from '../ellipsoid.ts';
import { comparable, RANK } from './japanese-address.ts';

const MAX_PLACES = 5;
/** A station has one entry for each of its lines. */
const SAME_PLACE_METERS = 1000;
/** A town reaches this far beyond its data, or its opening view. */
const OUTSKIRTS_METERS = 10_000;
/** A word that ends this many names, as 図書館 does, is that of a kind of place. */
const OF_A_KIND = 20;

export interface Place extends Position {
  title: string;
  /** The address; for a named place of GSI's, its prefecture. */
  address: string;
  /** Only part of the query matched, so the position is that of a wider area. */
  approximate?: true;
}

export interface Candidate {
  place: Place;
  /** How well it answers the query. Lower is better. */
  rank: number;
  /** Its rank for someone who lives there, and means 焼津中央公園 by 中央公園. */
  localRank?: number;
}

const nearestIn = ([west, south, east, north]: Bbox, { latitude, longitude }: Position) => ({
  latitude: clamp(latitude, south, north),
  longitude: clamp(longitude, west, east),
});

/** Where a search is made from: the project's own area, and the centre of the screen. */
export class Vicinity {
  /** The centre of the screen, or once that has left the area, the middle of the area's first box. */
  readonly focus: Position;

  constructor(
    private readonly center: Position,
    private readonly area: readonly Bbox[] = [],
  ) {
    const [home] = area;

    this.focus =
      !home || this.has(center)
        ? center
        : { latitude: (home[1] + home[3]) / 2, longitude: (home[0] + home[2]) / 2 };
  }

  has(place: Position): boolean {
    return this.area.some((box) => chord(place, nearestIn(box, place)) <= OUTSKIRTS_METERS);
  }

  distanceTo(place: Position): number {
    return Math.min(chord(place, this.focus), chord(place, this.center));
  }
}

/** For a service that has judged relevance itself: only the very name is put ahead of its order. */
export function byName(place: Place, query: string): Candidate {
  return {
    place,
    rank: comparable(place.title) === comparable(query) ? RANK.exact : RANK.contains,
  };
}

function firstDistinct(candidates: readonly Candidate[]): Place[] {
  const places: Place[] = [];

  for (const { place } of candidates) {
    const isRepeat = (kept: Place) =>
      kept.title === place.title && chord(kept, place) < SAME_PLACE_METERS;

    if (!places.some(isRepeat)) places.push(place);
    if (places.length === MAX_PLACES) break;
  }

  return places;
}

/** The best matches; among equals, those in the project's area, and then the order given. */
export function shortlist(candidates: readonly Candidate[], vicinity: Vicinity): Place[] {
  const exact = candidates.filter(({ rank }) => rank === RANK.exact);
  // There is one 東京駅, wherever the map is. A name that many places bear means the one here.
  const isKind = candidates.filter(({ localRank }) => localRank !== undefined).length >= OF_A_KIND;
  const isOneOfAKind =
    !isKind &&
    firstDistinct(exact).length === 1 &&
    exact[0]!.place.title !== exact[0]!.place.address;
  const ranked = candidates.map(({ place, rank, localRank = rank }) => {
    const isLocal = vicinity.has(place);

    return { place, rank, isLocal, tier: isLocal && !isOneOfAKind ? localRank : rank };
  });

  return firstDistinct(
    ranked.sort((a, b) => a.tier - b.tier || +b.isLocal - +a.isLocal || a.rank - b.rank),
  );
}
