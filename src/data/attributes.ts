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

/** The same attributes, with one field added or replaced. */
export function withField(attributes: Attributes, name: string, values: Column): Attributes {
  return {
    fields: [...new Set([...attributes.fields, name])],
    column: (field) => (field === name ? values : attributes.column(field)),
    row: (feature) => ({ ...attributes.row(feature), [name]: values(feature) }),
  };
}

/** Only these fields, in this order. */
export function chosen(attributes: Attributes, fields: string[]): Attributes {
  return {
    fields,
    column: (field) => (fields.includes(field) ? attributes.column(field) : () => undefined),
    row: (feature) =>
      Object.fromEntries(fields.map((field) => [field, attributes.column(field)(feature) ?? null])),
  };
}

/** Attributes kept as one function per field. */
export function ofColumns(columns: ReadonlyMap<string, Column>): Attributes {
  const fields = [...columns.keys()];

  return {
    fields,
    column: (field) => columns.get(field) ?? (() => undefined),
    row: (row) => Object.fromEntries(fields.map((field) => [field, columns.get(field)!(row)])),
  };
}
