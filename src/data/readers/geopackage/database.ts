import type { Database as Connection, Sqlite3Static, SqlValue } from '@sqlite.org/sqlite-wasm';
import { KasugaiError, problemOf } from '../../../errors.ts';
import { excerpt } from '../../values.ts';
import { viewOf } from '../binary/cells.ts';
import { checkInflated } from '../binary/limits.ts';
import { Signature } from '../binary/signature.ts';
import { MEGABYTE } from '../file.ts';

export const GEOPACKAGE = new Signature('gpkg', 'GeoPackage', 'SQLite format 3\0');

/** Places in the header of an SQLite file. */
const HEADER = { pageSize: 16, journal: 18, changes: 24, pageCount: 28, validFor: 92, end: 100 };
/** Written as 1, because it does not fit in two bytes. */
const LARGEST_PAGE = 65_536;

/** A view is a program. Its work is counted in SQLite's steps, of which a table needs about one a byte. */
const ALLOWED_STEPS = { always: 10_000_000, perByte: 5 };
const BYTES_PER_STEP = 8;
const STEPS_PER_CHECK = 200;
/** For the few steps that take long. It runs from the last call of `resume`. */
const MAX_BUSY_MS = 10_000;

export const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

function checkLength(bytes: Uint8Array): void {
  if (bytes.length < HEADER.end) throw GEOPACKAGE.cutShort();

  const view = viewOf(bytes);
  const pageSize = view.getUint16(HEADER.pageSize);
  const isCounted = view.getUint32(HEADER.changes) === view.getUint32(HEADER.validFor);
  const length = view.getUint32(HEADER.pageCount) * (pageSize === 1 ? LARGEST_PAGE : pageSize);
  if (isCounted && length > bytes.length) throw GEOPACKAGE.cutShort();
}

const endless = () =>
  new KasugaiError('tooLarge', {
    en: 'A view in the GeoPackage does not come to an end, or needs too much work. Export it as a table.',
    ja: 'GeoPackage 内のビューの処理が終わらないか、重すぎます。テーブルとして書き出してください。',
  });

const unknownFunction = (name: string) =>
  new KasugaiError('unsupported', {
    en: `A view in the GeoPackage uses ${excerpt(name)}, which is not available here. Export it as a table.`,
    ja: `GeoPackage 内のビューが、使用できない ${excerpt(name)} を使っています。テーブルとして書き出してください。`,
  });

/** A file opened read-only in memory, on which no statement runs for long. */
export class Database {
  readonly connection: Connection;
  private readonly allowance: number;
  private stepsLeft = 0;
  private deadline = 0;
  private bytesGiven = 0;

  /** `bytes` are changed. */
  constructor(
    readonly sqlite: Sqlite3Static,
    bytes: Uint8Array,
  ) {
    const { capi, wasm, oo1 } = sqlite;
    const { length } = bytes;

    checkLength(bytes);
    // QGIS leaves a file marked as having a write-ahead log, which cannot be opened in memory.
    bytes.fill(1, HEADER.journal, HEADER.journal + 2);

    const connection = (this.connection = new oo1.DB());
    const flags = capi.SQLITE_DESERIALIZE_FREEONCLOSE | capi.SQLITE_DESERIALIZE_READONLY;

    this.allowance = ALLOWED_STEPS.always + ALLOWED_STEPS.perByte * length;
    connection.exec('PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON');
    capi.sqlite3_deserialize(
      connection,
      'main',
      wasm.allocFromTypedArray(bytes),
      length,
      length,
      flags,
    );
    capi.sqlite3_limit(connection, capi.SQLITE_LIMIT_LENGTH, Math.max(length, MEGABYTE));
    capi.sqlite3_progress_handler(
      connection,
      STEPS_PER_CHECK,
      () => Number(this.isSpent(STEPS_PER_CHECK)),
      0,
    );
    this.begin();
  }

  /** Gives the next table an allowance of its own. */
  begin(): void {
    this.stepsLeft = this.allowance;
    this.resume();
  }

  resume(): void {
    this.deadline = Date.now() + MAX_BUSY_MS;
  }

  /** Accounts for bytes that a statement gave. */
  take(bytes: number): void {
    checkInflated((this.bytesGiven += bytes));
    if ((this.stepsLeft -= bytes / BYTES_PER_STEP) < 0) throw endless();
  }

  rows(sql: string, ...values: SqlValue[]): Record<string, SqlValue>[] {
    return this.run(() => {
      const rows: Record<string, SqlValue>[] = [];

      this.connection.exec({
        sql,
        bind: values.length > 0 ? values : undefined,
        rowMode: 'object',
        callback: (row) => {
          for (const cell of Object.values(row)) this.take((cell as string | null)?.length ?? 0);
          rows.push(row);
        },
      });

      return rows;
    });
  }

  has(table: string): boolean {
    return this.rows('SELECT 1 FROM sqlite_schema WHERE name = ? COLLATE NOCASE', table).length > 0;
  }

  /** Runs statements, and tells why they failed. */
  run<T>(work: () => T): T {
    return GEOPACKAGE.decoding(() => {
      try {
        return work();
      } catch (error) {
        if (error instanceof KasugaiError) throw error;
        if (this.isSpent(0)) throw endless();

        const name = /no such (?:function|module): (.*)/.exec(problemOf(error).en)?.[1];

        throw name ? unknownFunction(name) : error;
      }
    });
  }

  close(): void {
    this.connection.close();
  }

  private isSpent(steps: number): boolean {
    return (this.stepsLeft -= steps) < 0 || Date.now() > this.deadline;
  }
}
