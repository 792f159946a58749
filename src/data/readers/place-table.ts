import type { Attributes } from '../attributes.ts';
import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { BY_ROW, Findings } from './findings.ts';
import { placeRows } from './place-rows.ts';

function without(attributes: Attributes, hidden: string): Attributes {
  return {
    fields: attributes.fields.filter((field) => field !== hidden),
    column: (field) => (field === hidden ? () => undefined : attributes.column(field)),
    row: (feature) =>
      Object.fromEntries(
        Object.entries(attributes.row(feature)).filter(([field]) => field !== hidden),
      ),
  };
}

/**
 * Makes a feature of each row of a table, from its geometry column or else its coordinate columns.
 * A geometry column is not among the attributes of the result.
 */
export async function placeTable(
  attributes: Attributes,
  rowCount: number,
  options: ReadOptions,
): Promise<Dataset> {
  const table = {
    names: attributes.fields,
    rowCount,
    column: (name: string) => attributes.column(name),
    lineOf: (row: number) => row + 1,
  };
  const placed = await placeRows(table, options, new Findings(BY_ROW));
  const { geometryName } = placed;

  return {
    ...placed,
    attributes: geometryName === undefined ? attributes : without(attributes, geometryName),
  };
}
