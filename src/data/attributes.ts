import type { Properties } from './contract.ts';

/** One field's value by feature; undefined where a feature lacks the field. */
export type Column = (feature: number) => unknown;

/** The attributes of a dataset, however its reader keeps them. */
export interface Attributes {
  /** In order of first appearance. */
  readonly fields: readonly string[];
  column(field: string): Column;
  row(feature: number): Properties;
}

/** Attributes kept as one object per feature. */
export class ObjectAttributes implements Attributes {
  private readonly rows: Properties[] = [];
  private readonly known = new Set<string>();
  private readonly lastKeys: string[] = [];

  get fields(): string[] {
    return [...this.known];
  }

  add(row: Properties): void {
    let place = 0;

    // Rows mostly repeat their keys in order, and comparing is far cheaper than a look-up.
    for (const key in row) {
      if (this.lastKeys[place] !== key) this.known.add((this.lastKeys[place] = key));
      place++;
    }
    this.rows.push(row);
  }

  column(field: string): Column {
    const { rows } = this;
    if (!(field in Object.prototype)) return (feature) => rows[feature]![field];

    return (feature) => (Object.hasOwn(rows[feature]!, field) ? rows[feature]![field] : undefined);
  }

  row(feature: number): Properties {
    return this.rows[feature]!;
  }
}

/** The same attributes, with `stamp` written over those of every feature. */
export function stamped(attributes: Attributes, stamp: Properties): Attributes {
  return {
    fields: [...new Set([...attributes.fields, ...Object.keys(stamp)])],
    column: (field) =>
      Object.hasOwn(stamp, field) ? () => stamp[field] : attributes.column(field),
    row: (feature) => ({ ...attributes.row(feature), ...stamp }),
  };
}
