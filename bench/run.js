// Measures Kasugai beside its peers. `docs/performance.md` has the method.
import { mkdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { startSite } from '../test/support/site.js';
import { weighScripts } from './bytes.js';
import { INPUTS } from './inputs.js';
import { CONTENDERS, pictureChecks, rowsOf, tableOf } from './report.js';
import { runTrial } from './trial.js';

const ROWS = [...Object.keys(INPUTS), 'bytes'];
const USAGE = `npm run bench -- [options]
  --rows LIST        of ${ROWS.join(', ')}
  --contenders LIST  of ${Object.keys(CONTENDERS).join(', ')}
  --runs N           trials behind each median (default 3)
  --timeout SECONDS  when a load is given up (default 60)
  --screenshots DIR  keeps the pictures that were compared`;

const { values: options } = parseArgs({
  options: {
    rows: { type: 'string', default: 'polygons,lines,points,bytes' },
    contenders: { type: 'string', default: Object.keys(CONTENDERS).join() },
    runs: { type: 'string', default: '3' },
    timeout: { type: 'string', default: '60' },
    screenshots: { type: 'string' },
    help: { type: 'boolean' },
  },
});
const rows = options.rows.split(',');
const contenders = options.contenders.split(',');
const isValid =
  rows.every((name) => ROWS.includes(name)) &&
  contenders.every((name) => name in CONTENDERS) &&
  options.runs >= 1 &&
  options.timeout > 0;

if (options.help || !isValid) {
  console.log(USAGE);
  process.exit(isValid ? 0 : 2);
}

/** The peers read no CSV, and GeoJsonDataSource takes a minute: it draws the polygons, once. */
function takesPart(contender, input, run) {
  if (contender === 'data-source') return input.name === 'polygons' && run === 0;
  if (contender === 'primitive' && input.outline) return false;

  return contender === 'kasugai' || !input.extension;
}

async function trialsOf(input) {
  const url = `/${input.name}.${input.extension ?? 'geojson'}`;
  const body = Buffer.from(input.text());
  const site = await startSite({ [url]: body });
  const trials = {};

  console.error(`${input.name}: ${(body.length / 1e6).toFixed(1)} MB`);
  // Contenders take turns, so that a busy spell of the machine slows them all.
  for (let run = 0; run < options.runs; run++) {
    for (const contender of contenders.filter((name) => takesPart(name, input, run))) {
      const trial = await runTrial(site.origin, {
        contender,
        input,
        url,
        isFull: input.name === 'polygons' && contender !== 'data-source',
        timeoutMs: options.timeout * 1000,
        screenshots: options.screenshots,
      });

      (trials[contender] ??= []).push(trial);
      console.error(`  ${CONTENDERS[contender]}: ${Math.round(trial.drawn)} ms`);
    }
  }
  site.close();

  return trials;
}

if (options.screenshots) mkdirSync(options.screenshots, { recursive: true });

const results = {};
for (const name of rows.filter((row) => row in INPUTS)) {
  results[name] = await trialsOf({ name, ...INPUTS[name] });
}

const table = rowsOf(results, rows.includes('bytes') && (await weighScripts()));
const pictures = pictureChecks(results);
const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;

console.log(`\n${cpus().length} × ${cpus()[0].model}, ${memory}; medians of ${options.runs}\n`);
console.log(tableOf(table));
if (pictures.length > 0) console.log("\nKasugai's picture against each peer's:");
for (const { text } of pictures) console.log(`- ${text}`);

const hasFailed =
  table.some(({ verdict }) => verdict === 'MISSED') || pictures.some(({ matches }) => !matches);
process.exitCode = hasFailed ? 1 : 0;
