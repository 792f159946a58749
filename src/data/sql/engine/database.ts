/** The one connection. Its only table holds the numbers of rows; values come through `js()`. */
import type { Database as Connection, Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import { KasugaiError } from '../../../errors.ts';
import { MAX_MEMORY_BYTES, MAX_VALUE_BYTES } from '../limits.ts';
import { invalid, tooComplex, tooMuch, tooSlow } from '../problems.ts';
import type { Scalar } from '../scalars.ts';
import type { Site } from '../translate/program.ts';
import { Bridge } from './bridge.ts';

const STEPS_PER_CLOCK_CHECK = 1_000;

export interface Statement {
  sql: string;
  sites: Site[];
  /** Of the longest table that it reads. */
  rowCount: number;
  timeLimitMs: number;
}

export class Database {
  private readonly connection: Connection;
  private readonly bridge: Bridge;
  private numberCount = 1;
  /** While it is set, the connection can do nothing but select. */
  private running?: { sites: Site[]; deadline: number; failure?: unknown };

  constructor(private readonly sqlite: Sqlite3Static) {
    const { capi, wasm, oo1 } = sqlite;
    const connection = (this.connection = new oo1.DB(':memory:'));
    const js = wasm.installFunction('v(pip)', (context: number, count: number, list: number) =>
      this.callSite(context, count, list),
    );

    const flags = (capi.SQLITE_UTF8 | capi.SQLITE_DETERMINISTIC) as typeof capi.SQLITE_UTF8;

    this.bridge = new Bridge(wasm);
    connection.exec(`PRAGMA hard_heap_limit = ${MAX_MEMORY_BYTES}; PRAGMA journal_mode = OFF;
      CREATE TABLE numbers (i INTEGER PRIMARY KEY); INSERT INTO numbers VALUES (0);
      SELECT * FROM json_each('[]')`);
    capi.sqlite3_limit(connection, capi.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
    capi.sqlite3_limit(connection, capi.SQLITE_LIMIT_ATTACHED, 0);
    capi.sqlite3_create_function(connection, 'js', -1, flags, 0, js, 0, 0);
    capi.sqlite3_set_authorizer(
      connection,
      (_, action, table, __, schema) =>
        this.allows(action, table, schema) ? capi.SQLITE_OK : capi.SQLITE_DENY,
      0,
    );
    capi.sqlite3_progress_handler(
      connection,
      STEPS_PER_CLOCK_CHECK,
      () => Number(performance.now() > (this.running?.deadline ?? Infinity)),
      0,
    );
  }

  /** `onRow` can read the row's values until it returns. */
  select(
    { sql, sites, rowCount, timeLimitMs }: Statement,
    onRow: (valueAt: (column: number) => Scalar) => void,
  ): void {
    const { bridge, connection, sqlite } = this;

    this.countTo(rowCount);
    this.running = { sites, deadline: performance.now() + timeLimitMs };

    let statement;
    try {
      statement = connection.prepare(sql);

      const pointer = statement.pointer!;
      const valueAt = (column: number) =>
        bridge.scalar(bridge.exports.sqlite3_column_value(pointer, column));
      let code;

      while ((code = bridge.exports.sqlite3_step(pointer)) === sqlite.capi.SQLITE_ROW)
        onRow(valueAt);
      if (code !== sqlite.capi.SQLITE_DONE) connection.checkRc(code);
    } catch (error) {
      throw this.explain(this.running.failure ?? error, timeLimitMs);
    } finally {
      statement?.finalize();
      this.running = undefined;
    }
  }

  private countTo(rowCount: number): void {
    while (this.numberCount < rowCount) {
      const added = Math.min(this.numberCount, rowCount - this.numberCount);

      this.connection.exec(
        `INSERT INTO numbers SELECT i + ${this.numberCount} FROM numbers WHERE i < ${added}`,
      );
      this.numberCount += added;
    }
  }

  private allows(action: number, table: string | 0, schema: string | 0): boolean {
    const { SQLITE_SELECT, SQLITE_READ, SQLITE_FUNCTION, SQLITE_RECURSIVE } = this.sqlite.capi;
    if (!this.running) return true;

    // A table that the statement defines has no schema.
    if (action === SQLITE_READ) return table === 'numbers' || table === 'json_each' || !schema;

    return action === SQLITE_SELECT || action === SQLITE_FUNCTION || action === SQLITE_RECURSIVE;
  }

  private callSite(context: number, count: number, list: number): void {
    const { bridge } = this;
    const running = this.running!;

    try {
      const values: Scalar[] = [];

      for (let place = 1, length = 0; place < count; place++) {
        const value = bridge.argument(list, place);
        if (typeof value === 'string' && (length += value.length) > MAX_VALUE_BYTES)
          throw tooMuch();
        values.push(value);
      }
      bridge.answer(context, running.sites[bridge.argument(list, 0) as number]!(values));
    } catch (error) {
      // An exception must not unwind through SQLite.
      running.failure ??= error;
      bridge.exports.sqlite3_result_error_code(context, this.sqlite.capi.SQLITE_ERROR);
    }
  }

  private explain(error: unknown, timeLimitMs: number): unknown {
    const { capi, SQLite3Error, WasmAllocError } = this.sqlite;
    if (error instanceof RangeError || error instanceof WasmAllocError) return tooMuch();
    if (!(error instanceof SQLite3Error)) return error;

    const cause = capi.sqlite3_errmsg(this.connection);
    if (error.resultCode === capi.SQLITE_INTERRUPT) return tooSlow(timeLimitMs);
    if (error.resultCode === capi.SQLITE_NOMEM || error.resultCode === capi.SQLITE_TOOBIG)
      return tooMuch();
    if (/too (many|large)|recursion limit/i.test(cause)) return tooComplex();
    if (error.resultCode !== capi.SQLITE_AUTH) {
      return invalid(`The query cannot run: ${cause}.`, `クエリを実行できません（${cause}）。`);
    }

    return new KasugaiError('denied', {
      en: 'The SQL is read-only.',
      ja: 'SQL は読み取り専用です。',
    });
  }
}
