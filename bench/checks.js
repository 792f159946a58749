/** A time counts only if the right thing was drawn. */
import { FEATURES } from './features.js';
import { times } from './figures.js';
import { INPUTS } from './inputs.js';
import { compare, inkShare } from './pictures.js';
import { CONTENDERS, PEERS } from './report.js';

const PICTURES = { picture: '', restyledPicture: ', restyled', filteredPicture: ', filtered' };
/** Of the data's area, for a view that no peer draws. */
const MIN_INK_SHARE = 0.2;

/** Every one of Kasugai's pictures against each peer's first; the least similar is given. */
function pictureChecks(name, ours, peers = {}) {
  return PEERS.flatMap((peer) =>
    Object.keys(PICTURES)
      .filter((picture) => ours[0][picture] && peers[peer]?.[0][picture])
      .map((picture) => {
        const [{ correlation, inkRatio, matches }] = ours
          .filter((trial) => trial[picture])
          .map((trial) => compare(trial[picture], peers[peer][0][picture]))
          .sort((a, b) => a.matches - b.matches || a.correlation - b.correlation);
        const figures = `correlation ${correlation.toFixed(2)}, ink ${times(inkRatio)}`;

        return {
          holds: matches,
          text: `${name}${PICTURES[picture]}, ${CONTENDERS[peer]}: ${figures}`,
        };
      }),
  );
}

export function checksOf(results) {
  return Object.entries(results).flatMap(([name, { kasugai, close = [] }]) => {
    if (!kasugai) return [];

    const { same = name, count = FEATURES, base } = INPUTS[name];
    const trials = [...kasugai, ...close];
    const counts = trials.map(({ featureCount }) => featureCount);
    const ink = base && Math.min(...trials.map(({ picture = [0] }) => inkShare(picture)));

    return [
      {
        holds: counts.every((found) => found === count),
        text: `${name}: ${[...new Set(counts)]} features`,
      },
      ...(base ? [{ holds: ink >= MIN_INK_SHARE, text: `${name}: ink ${ink.toFixed(2)}` }] : []),
      ...pictureChecks(name, kasugai, results[same]),
    ];
  });
}
