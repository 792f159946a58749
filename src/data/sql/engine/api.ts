/** The query worker. It keeps what it is supplied with, and can be ended at any time. */
import type { Geometry } from 'geojson';
import type { Job, QueryApi, Rows } from '../job.ts';
import { MAX_ROWS } from '../limits.ts';
import { Packer } from '../packed.ts';
import { tooComplex, tooMuch } from '../problems.ts';
import type { Spatial } from '../spatial/spatial.ts';
import { loadSqlite } from '../sqlite.ts';
import { Program } from '../translate/program.ts';
import type { Relation } from '../translate/scope.ts';
import { translateJob } from '../translate/statement.ts';
import { Budget, BYTES_PER_CHARACTER } from './budget.ts';
import { Database } from './database.ts';
import { Geometries } from './geometries.ts';
import { Holdings } from './holdings.ts';

/** A kind, a number and the start of a text. */
const BYTES_PER_VALUE = 13;

function rowsOf(
  database: Database,
  program: Program,
  { sql, outputs, traces = [] }: Relation,
  timeLimitMs: number,
  limit = Infinity,
): Rows {
  const { sites, mostRows } = program;
  const maxRows = Math.max(MAX_ROWS, mostRows);
  const types = [...outputs.map(({ type }) => type), ...traces.map(() => 'any')];
  const packers = types.map(() => new Packer());
  const computed = new Map<number, Geometry>();
  let total = 0;

  database.select({ sql, sites, rowCount: mostRows, timeLimitMs }, (valueAt) => {
    if (++total > limit) return;
    if (total > maxRows) throw tooMuch();

    for (let column = 0; column < types.length; column++) {
      const type = types[column];
      const value = valueAt(column);

      if (type === 'geometry' && typeof value === 'number' && value < 0) {
        computed.set(value, program.setting.geometries.at(value).geometry);
      }
      packers[column]!.add(type === 'boolean' && value !== null ? value !== 0 : value);
      program.setting.budget.spend(
        BYTES_PER_VALUE + (typeof value === 'string' ? value.length * BYTES_PER_CHARACTER : 0),
      );
    }
  });

  const columns = outputs.map(({ name, type, origin, isKey }, column) => ({
    name,
    isKey,
    values: packers[column]!.finish(),
    refersTo: type === 'geometry' ? type : origin,
  }));

  return {
    rowCount: Math.min(total, limit),
    total,
    columns,
    traces: traces.map((layer, place) => ({
      layer,
      values: packers[outputs.length + place]!.finish(),
    })),
    computed,
    unread: program.unread,
  };
}

export function createQueryApi(): QueryApi {
  const holdings = new Holdings();
  let database: Database | undefined;
  let spatial: Record<'PLANE' | 'EARTH', Spatial> | undefined;

  const programFor = ({ kind, view }: Job) => {
    const dialect = kind === 'evaluate' ? 'qgis' : 'duckdb';
    const budget = new Budget();

    return new Program({
      dialect,
      view,
      holdings,
      spatial: spatial?.[kind === 'query' ? 'EARTH' : 'PLANE'],
      budget,
      geometries: new Geometries(holdings, budget),
    });
  };

  return {
    async load() {
      const sqlite = await loadSqlite();

      database ??= new Database(sqlite);
    },

    async loadSpatial() {
      spatial = await import('../spatial/spatial.ts');
    },

    plan(job) {
      const program = programFor(job);

      try {
        translateJob(program, job);
      } catch (error) {
        // A mistake is certain only once all types and functions are known.
        if (program.isComplete) throw error instanceof RangeError ? tooComplex() : error;
      }

      return { needs: [...program.needs.values()], needsSpatial: program.needsSpatial };
    },

    supply: (supply) => holdings.add(supply),
    drop: (id) => holdings.drop(id),

    run(job, timeLimitMs) {
      const program = programFor(job);
      const limit = job.kind === 'query' ? job.limit : undefined;

      return rowsOf(database!, program, translateJob(program, job), timeLimitMs, limit);
    },
  };
}
