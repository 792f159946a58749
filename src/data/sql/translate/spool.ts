/** The rows of a query, copied out of SQLite so that they can be read by number. */
import { BYTES_PER_CHARACTER } from '../engine/budget.ts';
import type { Scalar } from '../scalars.ts';
import type { Indexable } from './probe.ts';
import type { Program, Site } from './program.ts';
import type { Read } from './term.ts';

/** Roughly, in a JavaScript heap. */
const BYTES_PER_VALUE = 24;

export class Spool implements Indexable {
  readonly name: string;
  readonly reading = 'probed';
  rowCount = 0;
  /** The columns that are used. */
  private readonly places: number[] = [];
  /** Row after row. */
  private values: Scalar[] = [];

  constructor(
    private readonly program: Program,
    private readonly source: string,
  ) {
    this.name = program.newName();
  }

  column(key: string, read: Read): string {
    return this.program.readRow(key, read, `${this.name}.value`);
  }

  value(place: number) {
    const { places } = this;
    if (!places.includes(place)) places.push(place);

    const slot = places.indexOf(place);
    const read: Read = (row) => this.values[row * places.length + slot]!;

    return { sql: this.column(`${this.name} ${place}`, read), read, scan: this };
  }

  has(): boolean {
    return true;
  }

  ownerOf(): undefined {
    return undefined;
  }

  /** SQLite runs it once, or for each row of an outer query that it refers to. */
  load(): string {
    const { program, name } = this;
    const hold = program.setting.budget.newPlace();
    let [arriving, bytes, edition] = [[] as Scalar[], 0, 0];

    const add: Site = (values) => {
      for (const value of values) {
        bytes +=
          BYTES_PER_VALUE + (typeof value === 'string' ? value.length * BYTES_PER_CHARACTER : 0);
        arriving.push(value);
      }
      hold(bytes);

      return 1;
    };
    const finish: Site = ([count]) => {
      [this.values, this.rowCount, arriving, bytes] = [arriving, count as number, [], 0];

      return ++edition;
    };
    const columns = this.places.map((place) => `c${place}`);
    const count = `count(${program.call(`${name} add`, add, columns)})`;

    return `(SELECT ${program.call(`${name} finish`, finish, [count])} FROM ${this.source})`;
  }
}
