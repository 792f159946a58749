import type { Position } from '../data/contract.ts';
import { chord } from '../ellipsoid.ts';
import type { Relief } from '../project/relief.ts';
import type { Ground } from './ground.ts';

/** Each round can move a line of sight onto ground that has not been fetched. */
const MAX_ROUNDS = 4;
/** How finely the places are sampled, as parts of their spread. The first is the one that matters. */
const PARTS = { first: 1024, others: 64 };
/** Tiles are wide, so this many of the places find them all. */
const MAX_PLACES = 200;

/** Runs `reckon`, fetches the heights that it read, and runs it again, until its answer holds. */
export async function survey<T>(ground: Ground, reckon: (relief: Relief) => T): Promise<T> {
  for (let round = 0, last = ''; ; round++) {
    const read: Position[] = [];
    const answer = reckon({
      isFlat: ground.isFlat,
      knownHeight: (place) => (read.push(place), ground.knownHeight(place)),
    });
    const [first] = read;
    if (!first || ground.isFlat || round === MAX_ROUNDS || JSON.stringify(answer) === last)
      return answer;

    const stride = Math.ceil(read.length / MAX_PLACES);
    const others = read.filter((_, at) => (read.length - 1 - at) % stride === 0);
    const spread = Math.max(...others.map((place) => chord(first, place)));

    last = JSON.stringify(answer);
    await Promise.all([
      ground.heights([first], { spacing: spread / PARTS.first }),
      ground.heights(others, { spacing: spread / PARTS.others }),
    ]);
  }
}
