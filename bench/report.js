/** Turns trials into rows of a Markdown table, each judged against its target. */
import { compare } from './pictures.js';

export const CONTENDERS = {
  kasugai: 'Kasugai',
  maplibre: 'MapLibre',
  primitive: 'GeoJsonPrimitive',
  'data-source': 'GeoJsonDataSource',
};
const PEERS = Object.keys(CONTENDERS).slice(1);
/** How many times as fast as the best peer each input must be drawn. */
const SPEED_TARGETS = { polygons: 1.2, lines: 1, points: 1 };

const ms = (value) => `${Math.round(value).toLocaleString('en')} ms`;
const megabytes = (value) => `${(value / 1e6).toFixed(1)} MB`;
const kilobytes = (value) => `${Math.round(value / 1e3).toLocaleString('en')} kB`;
const times = (value) => `${value.toFixed(2)}×`;

function median(values) {
  const sorted = values.filter(Number.isFinite).sort((a, b) => a - b);

  return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
}

/** Each contender's median of one figure; NaN where it was not measured. */
function medians(trials, figure) {
  return Object.fromEntries(
    Object.keys(CONTENDERS).map((name) => [name, median((trials[name] ?? []).map(figure))]),
  );
}

const bestPeer = (values) => Math.min(...PEERS.map((peer) => values[peer]).filter(Number.isFinite));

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
    verdict: isJudged && holds !== undefined ? (holds ? 'held' : 'MISSED') : '',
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
export function rowsOf(results, bytes) {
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

export function tableOf(rows) {
  const lines = [
    ['Work', ...Object.values(CONTENDERS), 'Ratio', 'Target', ''],
    ...rows.map(({ work, cells, shown, target, verdict }) => [
      work,
      ...cells,
      shown,
      target,
      verdict,
    ]),
  ];
  const widths = lines[0].map((_, column) =>
    Math.max(3, ...lines.map((line) => line[column].length)),
  );

  return lines
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

/** Every one of Kasugai's pictures against each peer's first; the least similar is given. */
export function pictureChecks(results) {
  return Object.entries(results).flatMap(([name, trials]) =>
    PEERS.flatMap((peer) =>
      ['picture', 'restyledPicture']
        .filter((picture) => trials.kasugai?.[0][picture] && trials[peer]?.[0][picture])
        .map((picture) => {
          const [{ correlation, inkRatio, matches }] = trials.kasugai
            .map((trial) => compare(trial[picture], trials[peer][0][picture]))
            .sort((a, b) => a.matches - b.matches || a.correlation - b.correlation);
          const subject = `${name}${picture === 'picture' ? '' : ', restyled'}, ${CONTENDERS[peer]}`;
          const figures = `correlation ${correlation.toFixed(2)}, ink ${times(inkRatio)}`;

          return { matches, text: `${subject}: ${figures}, ${matches ? 'matches' : 'DIFFERS'}` };
        }),
    ),
  );
}
