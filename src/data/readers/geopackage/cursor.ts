import type { PreparedStatement } from '@sqlite.org/sqlite-wasm';
import { quoted, type Database } from './database.ts';

/** SQLite's own codes. */
export const Kind = { integer: 1, float: 2, text: 3, blob: 4, null: 5 };

type OfColumn = (statement: number, column: number) => number;

/** The library's wrappers check and convert each argument, which takes longer than the call. */
interface Exports {
  sqlite3_step(statement: number): number;
  sqlite3_column_type: OfColumn;
  sqlite3_column_double: OfColumn;
  sqlite3_column_blob: OfColumn;
  sqlite3_column_text: OfColumn;
  sqlite3_column_bytes: OfColumn;
}

/** Steps through all the rows of a table or a view. */
export class Cursor {
  readonly columns: { name: string; declaredType: string }[];
  /** Where the cell that was last found lies in `heap`, until the next step. */
  start = 0;
  end = 0;
  heap: Uint8Array = new Uint8Array();
  private readonly statement: PreparedStatement;
  private readonly pointer: number;
  private readonly exports: Exports;

  constructor(
    private readonly database: Database,
    table: string,
  ) {
    const { capi, wasm } = database.sqlite;

    this.statement = database.connection.prepare(`SELECT * FROM ${quoted(table)}`);
    this.pointer = this.statement.pointer!;
    this.exports = wasm.exports as Exports;
    this.columns = this.statement.getColumnNames().map((name, column) => ({
      name,
      declaredType: capi.sqlite3_column_decltype(this.pointer, column) ?? '',
    }));
  }

  step(): boolean {
    const { connection, sqlite } = this.database;
    const code = this.exports.sqlite3_step(this.pointer);
    if (code === sqlite.capi.SQLITE_ROW) return true;
    if (code === sqlite.capi.SQLITE_DONE) return false;

    throw new Error(sqlite.capi.sqlite3_errmsg(connection));
  }

  kind(column: number): number {
    return this.exports.sqlite3_column_type(this.pointer, column);
  }

  number(column: number): number {
    return this.exports.sqlite3_column_double(this.pointer, column);
  }

  /** Finds a cell's bytes: as they are for a blob, and else as UTF-8 text. */
  find(column: number, kind: number): void {
    const { exports, pointer } = this;
    const locate = kind === Kind.blob ? exports.sqlite3_column_blob : exports.sqlite3_column_text;

    this.start = locate(pointer, column) >>> 0;
    this.end = this.start + exports.sqlite3_column_bytes(pointer, column);
    this.database.take(this.end - this.start);
    // Memory that grows leaves its old views empty.
    if (this.heap.length === 0) this.heap = this.database.sqlite.wasm.heap8u();
  }

  close(): void {
    this.statement.finalize();
  }
}
