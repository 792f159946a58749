/** Turns trials into rows of a Markdown table, each judged against its target. */
import { kilobytes, markdown, median, megabytes, ms, times, verdictOf } from './figures.js';

export const CONTENDERS = {
  kasugai: 'Kasugai',
  maplibre: 'MapLibre',
  primitive: 'GeoJsonPrimitive',
  'data-source': 'GeoJsonDataSource',
};
export const PEERS = Object.keys(CONTENDERS).slice(1);
/** How many times as fast as the best peer each input must be drawn. */
const SPEED_TARGETS = { polygons: 1.2, lines: 1, points: 1 };

/** Each contender's median of one figure; NaN where it was not measured. */
export function medians(trials, figure) {
  return Object.fromEntries(
    Object.keys(CONTENDERS).map((name) => [name, median((trials[name] ?? []).map(figure))]),
  );
}

export const bestPeer = (values) =>
  Math.min(...PEERS.map((peer) => values[peer]).filter(Number.isFinite));

/** `figure` is what the target is about. `holds` is left out where there is no target. */
function row(work, values, format, { figure, shown = '', target = '', holds } = {}) {
  const isJudged = Number.isFinite(figure);

  return {
    work,
    cells: Object.keys(CONTENDERS).map((name) =>
      Number.isFinite(values[name]) ? format(values[name], name) : '',
    ),
    shown: isJudged ? shown : '',
    target,
    verdict: isJudged && holds !== undefined ? verdictOf(holds) : '',
  };
}

function atMost(limit, ours, base, what) {
  const figure = Number.isFinite(base) ? ours / base : NaN;

  return {
    figure,
    shown: `${times(figure)} ${what}`,
    target: `≤ ${limit}×`,
    holds: figure <= limit,
  };
}

function drawnRow(name, trials) {
  const values = medians(trials, ({ drawn }) => drawn);
  const figure = bestPeer(values) / values.kasugai;
  const target = SPEED_TARGETS[name];
  const format = (value, contender) => (trials[contender][0].timedOut ? 'over ' : '') + ms(value);

  return row(`Drawn: ${name}`, values, format, {
    figure,
    shown: `${times(figure)} as fast as the best peer`,
    ...(target && { target: `≥ ${target}×`, holds: figure >= target }),
  });
}

function polygonRows(trials) {
  const [task, heap, frame, empty, restyle, atRest] = [
    'longestTask',
    'heap',
    'frame',
    'emptyFrame',
    'restyle',
    'framesAtRest',
  ].map((figure) => medians(trials, (trial) => trial[figure]));
  const [firstFilter, filter] = ['first', 'again'].map((which) =>
    medians(trials, (trial) => trial.filter?.[which]),
  );
  const queries = Object.keys(trials.kasugai?.[0].queries ?? {});

  return [
    row(
      'Longest main-thread task',
      task,
      ms,
      atMost(0.25, task.kasugai, bestPeer(task), 'the best peer'),
    ),
    row(
      'Main-thread heap added',
      heap,
      megabytes,
      atMost(0.2, heap.kasugai, heap.primitive, CONTENDERS.primitive),
    ),
    row('Frame time, empty', empty, ms),
    row(
      'Frame time, layer on',
      frame,
      ms,
      atMost(1.3, frame.kasugai, empty.kasugai, 'the empty globe'),
    ),
    row(
      'Restyle until drawn',
      restyle,
      ms,
      atMost(2, restyle.kasugai, restyle.maplibre, CONTENDERS.maplibre),
    ),
    row(
      'Filter until drawn, first',
      firstFilter,
      ms,
      atMost(2, firstFilter.kasugai, firstFilter.maplibre, CONTENDERS.maplibre),
    ),
    row(
      'Filter until drawn, again',
      filter,
      ms,
      atMost(2, filter.kasugai, filter.maplibre, CONTENDERS.maplibre),
    ),
    row('Frames drawn at rest', { kasugai: atRest.kasugai, maplibre: atRest.maplibre }, String, {
      figure: atRest.kasugai,
      target: '0',
      holds: atRest.kasugai === 0,
    }),
    ...queries.map((query) =>
      row(
        query,
        medians(trials, (trial) => trial.queries?.[query]),
        ms,
      ),
    ),
  ];
}

function byteRow(work, bytes, limit) {
  const judgement = { figure: bytes, target: `≤ ${kilobytes(limit)}`, holds: bytes <= limit };

  return row(work, { kasugai: bytes }, kilobytes, judgement);
}

/** `results` maps an input, then a contender, to its trials. */
function rowsOf(results, bytes) {
  return [
    ...Object.entries(results).map(([name, trials]) => drawnRow(name, trials)),
    ...(results.polygons ? polygonRows(results.polygons) : []),
    ...(bytes
      ? [
          byteRow('Script before the map starts, gzip', bytes.beforeStart, 30_000),
          byteRow('All script until the first view, gzip', bytes.untilFirstView, 1_300_000),
        ]
      : []),
  ];
}

/** Kasugai beside its peers. A contender that took no part has no column. */
export function peerTable(results, bytes) {
  return markdown([
    ['Work', ...Object.values(CONTENDERS), 'Ratio', 'Target', ''],
    ...rowsOf(results, bytes).map(({ work, cells, shown, target, verdict }) => [
      work,
      ...cells,
      shown,
      target,
      verdict,
    ]),
  ]);
}
