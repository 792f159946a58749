/** Carries values across SQLite's bare C interface. The library's wrappers take five times as long. */
import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import type { Scalar } from '../scalars.ts';

type Pointer = number;

interface Exports {
  sqlite3_step(statement: Pointer): number;
  sqlite3_column_value(statement: Pointer, column: number): Pointer;
  sqlite3_value_type(value: Pointer): number;
  sqlite3_value_double(value: Pointer): number;
  sqlite3_value_int64(value: Pointer): bigint;
  sqlite3_value_text(value: Pointer): Pointer;
  sqlite3_value_bytes(value: Pointer): number;
  sqlite3_result_null(context: Pointer): void;
  sqlite3_result_int(context: Pointer, value: number): void;
  sqlite3_result_int64(context: Pointer, value: bigint): void;
  sqlite3_result_double(context: Pointer, value: number): void;
  sqlite3_result_text(context: Pointer, text: Pointer, bytes: number, destructor: number): void;
  sqlite3_result_error_code(context: Pointer, code: number): void;
}

const SQLITE = { integer: 1, text: 3, null: 5, transient: -1 };
const POINTER_BYTES = 4;
const MAX_BYTES_PER_UNIT = 3;
const MIN_SCRATCH_BYTES = 4096;

export class Bridge {
  readonly exports: Exports;
  private readonly encoder = new TextEncoder();
  private readonly decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  private pointers: Uint32Array = new Uint32Array();
  private scratch: Uint8Array = new Uint8Array();
  private scratchAt = 0;

  constructor(private readonly wasm: Sqlite3Static['wasm']) {
    this.exports = { ...(wasm.exports as Exports) };
  }

  argument(list: Pointer, place: number): Scalar {
    // A view is empty once the memory has grown.
    if (this.pointers.length === 0) this.pointers = this.wasm.heap32u();

    return this.scalar(this.pointers[list / POINTER_BYTES + place]!);
  }

  scalar(value: Pointer): Scalar {
    const { exports } = this;
    const type = exports.sqlite3_value_type(value);
    if (type === SQLITE.null) return null;
    if (type === SQLITE.text) {
      const start = exports.sqlite3_value_text(value);

      return this.decoder.decode(
        this.wasm.heap8u().subarray(start, start + exports.sqlite3_value_bytes(value)),
      );
    }

    const number = exports.sqlite3_value_double(value);

    return type === SQLITE.integer && !Number.isSafeInteger(number)
      ? exports.sqlite3_value_int64(value)
      : number;
  }

  answer(context: Pointer, value: Scalar): void {
    const { exports } = this;

    if (value === null) exports.sqlite3_result_null(context);
    else if (typeof value === 'string') this.answerText(context, value);
    else if (typeof value === 'bigint') exports.sqlite3_result_int64(context, value);
    else if ((value | 0) === value) exports.sqlite3_result_int(context, value);
    else if (Number.isSafeInteger(value)) exports.sqlite3_result_int64(context, BigInt(value));
    else exports.sqlite3_result_double(context, value);
  }

  private answerText(context: Pointer, text: string): void {
    if (this.scratch.length <= text.length * MAX_BYTES_PER_UNIT) {
      const size = text.length * MAX_BYTES_PER_UNIT + MIN_SCRATCH_BYTES;

      this.scratchAt = this.wasm.realloc(this.scratchAt, size);
      this.scratch = this.wasm.heap8u().subarray(this.scratchAt, this.scratchAt + size);
    }

    const { written } = this.encoder.encodeInto(text, this.scratch);

    this.exports.sqlite3_result_text(context, this.scratchAt, written, SQLITE.transient);
  }
}
