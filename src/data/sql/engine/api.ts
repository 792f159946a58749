/** The query worker. It keeps what it is supplied with, and can be ended at any time. */
import type { Geometry } from 'geojson';
import type { Library } from '../functions/routine.ts';
import type { Job, QueryApi, Rows } from '../job.ts';
import { MAX_RESULT_BYTES, MAX_ROWS } from '../limits.ts';
import { Packer } from '../packed.ts';
import { tooComplex, tooMuch } from '../problems.ts';
import { loadSqlite } from '../sqlite.ts';
import { Program } from '../translate/program.ts';
import type { Relation } from '../translate/scope.ts';
import { translateJob } from '../translate/statement.ts';
import { Database } from './database.ts';
import { Geometries } from './geometries.ts';
import { Holdings } from './holdings.ts';

const BYTES = { value: 13, character: 2 };

function rowsOf(
  database: Database,
  program: Program,
  { sql, outputs }: Relation,
  timeLimitMs: number,
): Rows {
  const { sites, mostRows } = program;
  const maxRows = Math.max(MAX_ROWS, mostRows);
  const packers = outputs.map(() => new Packer());
  const computed = new Map<number, Geometry>();
  let rowCount = 0;
  let bytes = 0;

  database.select({ sql, sites, rowCount: mostRows, timeLimitMs }, (valueAt) => {
    for (let column = 0; column < outputs.length; column++) {
      const { type } = outputs[column]!;
      const value = valueAt(column);

      if (type === 'geometry' && typeof value === 'number' && value < 0) {
        computed.set(value, program.setting.geometries.at(value).geometry);
      }
      packers[column]!.add(type === 'boolean' && value !== null ? value !== 0 : value);
      bytes += BYTES.value + (typeof value === 'string' ? value.length * BYTES.character : 0);
    }
    if (++rowCount > maxRows || bytes > MAX_RESULT_BYTES) throw tooMuch();
  });

  const columns = outputs.map(({ name, type, origin }, column) => ({
    name,
    values: packers[column]!.finish(),
    refersTo: type === 'geometry' ? type : origin,
  }));

  return { rowCount, columns, computed };
}

export function createQueryApi(): QueryApi {
  const holdings = new Holdings();
  let database: Database | undefined;
  let spatial: Library | undefined;

  const programFor = ({ kind, view }: Job) => {
    const dialect = kind === 'evaluate' ? 'qgis' : 'duckdb';

    return new Program({ dialect, view, holdings, spatial, geometries: new Geometries(holdings) });
  };

  const plan: QueryApi['plan'] = async (job) => {
    const program = programFor(job);

    try {
      translateJob(program, job);
    } catch (error) {
      // A mistake is certain only once all types and functions are known.
      if (program.isComplete) throw error instanceof RangeError ? tooComplex() : error;
    }
    if (program.needsSpatial) {
      spatial = (await import('../spatial/library.ts')).SPATIAL;

      return plan(job);
    }
    if (program.isComplete) database ??= new Database(await loadSqlite());

    return [...program.needs.values()];
  };

  return {
    plan,
    supply: (supply) => Promise.resolve(holdings.add(supply)),
    drop: (id) => Promise.resolve(holdings.drop(id)),
    async run(job, timeLimitMs) {
      const program = programFor(job);

      database ??= new Database(await loadSqlite());

      return rowsOf(database, program, translateJob(program, job), timeLimitMs);
    },
  };
}
