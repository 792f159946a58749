import { ObjectAttributes, withField } from '../attributes.ts';
import type { Phrase } from '../../language.ts';
import type { Properties, ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { fold } from '../../text.ts';
import { textOf } from '../values.ts';
import type { Features } from './features.ts';
import { chooseTables, tableFieldBeside } from './merge-tables.ts';

/** Gives a row a value. Several of one name are joined, a line each. */
export function addValue(row: Properties, name: string, value: unknown): void {
  const all = Object.hasOwn(row, name) ? `${textOf(row[name])}\n${textOf(value)}` : value;

  if (name !== '__proto__') row[name] = all;
  else Object.defineProperty(row, name, { value: all, enumerable: true, configurable: true });
}

/** Features in the order of their file, each in groups that `table=` can choose, such as folders. */
export class GroupedFeatures {
  readonly rows: Properties[] = [];
  private readonly groupOf: string[] = [];
  private readonly groups = new Set<string>();
  private readonly wanted: string;
  private seen = 0;

  constructor(
    private readonly features: Features,
    private readonly options: ReadOptions,
  ) {
    this.wanted = fold(options.table ?? '');
  }

  /** `groups` run from the outermost inwards. False if `table=` leaves the feature out. */
  add(groups: string[], geometry: unknown, row: Properties): boolean {
    const group = groups.at(-1) ?? '';

    this.seen++;
    this.groups.add(group);
    if (this.wanted && !groups.some((name) => fold(name) === this.wanted)) return false;

    this.features.add(geometry, undefined, this.seen);
    this.rows.push(row);
    this.groupOf.push(group);

    return true;
  }

  finish(warnings: Phrase[] = []): Dataset {
    const { rows, groupOf } = this;
    const tables = [...this.groups].filter(Boolean);
    const own = new ObjectAttributes();

    if (rows.length === 0) {
      chooseTables(
        tables.map((name) => ({ name })),
        this.options.table,
      );
    }
    for (const row of rows) own.add(row);

    const attributes = groupOf.some((group) => group !== groupOf[0])
      ? withField(own, tableFieldBeside(own.fields), (feature) => groupOf[feature])
      : own;

    return {
      ...this.features.finish(attributes, warnings),
      ...(this.groups.size > 1 && { tables }),
    };
  }
}
