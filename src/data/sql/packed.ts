/** Columns in a form that crosses to another worker without a copy for each value. */
import type { Column } from '../attributes.ts';

export const EMPTY = 0;
export const FALSE = 1;
export const TRUE = 2;
export const NUMBER = 3;
export const TEXT = 4;

const FIRST_CAPACITY = 1024;

/** An array that no row has a use for is empty. */
export interface Packed {
  kinds: Uint8Array;
  numbers: Float64Array;
  /** Texts, and objects as JSON, end to end. A row's runs from `starts[row]` to the next row's. */
  text: string;
  starts: Uint32Array;
  hasObjects: boolean;
}

function copied<List extends Uint8Array | Uint32Array | Float64Array>(from: List, to: List): List {
  to.set(from);

  return to;
}

export class Packer {
  private kinds: Uint8Array;
  private numbers: Float64Array;
  private starts: Uint32Array;
  private readonly texts: string[] = [];
  private textLength = 0;
  private rowCount = 0;
  private hasObjects = false;

  constructor(capacity = FIRST_CAPACITY) {
    this.kinds = new Uint8Array(capacity);
    this.numbers = new Float64Array(capacity);
    this.starts = new Uint32Array(capacity + 1);
  }

  add(value: unknown): void {
    const row = this.rowCount++;
    if (row === this.kinds.length) this.grow(2 * row + 1);

    if (typeof value === 'number') {
      if (!Number.isNaN(value)) this.kinds[row] = NUMBER;
      this.numbers[row] = value;
    } else if (typeof value === 'boolean') {
      this.kinds[row] = value ? TRUE : FALSE;
    } else if (value !== null && value !== undefined) {
      const text =
        typeof value === 'string' || typeof value === 'bigint'
          ? String(value)
          : JSON.stringify(value);

      this.kinds[row] = TEXT;
      this.hasObjects ||= typeof value === 'object';
      this.texts.push(text);
      this.textLength += text.length;
    }
    this.starts[row + 1] = this.textLength;
  }

  finish(): Packed {
    const { rowCount } = this;
    const kinds = this.kinds.slice(0, rowCount);

    return {
      kinds,
      numbers: this.numbers.slice(0, kinds.includes(NUMBER) ? rowCount : 0),
      text: this.texts.join(''),
      hasObjects: this.hasObjects,
      starts: this.starts.slice(0, this.texts.length > 0 ? rowCount + 1 : 0),
    };
  }

  private grow(capacity: number): void {
    this.kinds = copied(this.kinds, new Uint8Array(capacity));
    this.numbers = copied(this.numbers, new Float64Array(capacity));
    this.starts = copied(this.starts, new Uint32Array(capacity + 1));
  }
}

export function pack(column: Column, rowCount: number): Packed {
  const packer = new Packer(rowCount);

  for (let row = 0; row < rowCount; row++) packer.add(column(row));

  return packer.finish();
}

export function unpack({ kinds, numbers, text, starts }: Packed) {
  return (row: number): number | string | boolean | null => {
    const kind = kinds[row];
    if (kind === NUMBER) return numbers[row]!;
    if (kind === TEXT) return text.slice(starts[row], starts[row + 1]);

    return kind ? kind === TRUE : null;
  };
}
