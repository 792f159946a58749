/** The tables of files that only Kasugai reads. */
import { markdown, median, megabytes, ms, times, verdictOf } from './figures.js';
import { INPUTS, TABLES } from './inputs.js';
import { bestPeer, medians } from './report.js';

/** For ten times the features. */
const MAX_GROWTH = 12;

const medianOf = (trials, figure) => median(trials.map((trial) => trial[figure]));
const measured = (results, table) => Object.keys(table).filter((name) => results[name]?.kasugai);

/** A cell stays empty if its figure was not measured. */
const cell = (value, format) => (Number.isFinite(value) ? format(value) : '');

export function formatTable(results) {
  const names = measured(results, { polygons: true, ...TABLES.formats });
  const lines = names.map((name) => {
    const { title = 'GeoJSON', kind, same = name } = INPUTS[name];
    const trials = results[name].kasugai;
    const drawn = medianOf(trials, 'drawn');
    const peer = bestPeer(medians(results[same] ?? {}, (trial) => trial.drawn));

    return [
      title,
      `${kind}s`,
      megabytes(trials[0].size),
      (trials[0].timedOut ? 'over ' : '') + ms(drawn),
      cell(peer, (time) => times(time / drawn)),
      cell(medianOf(trials, 'longestTask'), ms),
      cell(medianOf(trials, 'memory'), megabytes),
    ];
  });

  return markdown([
    [
      'Format',
      'Features',
      'File',
      'Drawn',
      'Speed against the best peer on GeoJSON',
      'Longest task',
      'Memory',
    ],
    ...lines,
  ]);
}

export function millionTable(results) {
  const lines = measured(results, TABLES.million).flatMap((name) => {
    const { title, base } = INPUTS[name];
    const { kasugai, close } = results[name];
    const { size } = kasugai[0];

    function growth(work, figure, format) {
      const [few, many] = [results[base].kasugai, kasugai].map((trials) =>
        medianOf(trials, figure),
      );
      const verdict = verdictOf(many / few <= MAX_GROWTH);

      return [
        `${title}: ${work}`,
        cell(few, format),
        cell(many, format),
        cell(many / few, times),
        `≤ ${MAX_GROWTH}×`,
        verdict,
      ];
    }

    const fetched = `${megabytes(medianOf(close, 'sent'))} of ${megabytes(size)}`;

    return [
      growth('drawn', 'drawn', ms),
      growth('memory', 'memory', megabytes),
      [`${title}: close view, drawn`, '', ms(medianOf(close, 'drawn')), '', '', ''],
      [`${title}: close view, fetched`, '', fetched, '', '', ''],
    ];
  });

  return markdown([['Work', '100,000', '1,000,000', 'Ratio', 'Target', ''], ...lines]);
}
