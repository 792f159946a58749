import type { Attributes, Column } from '../attributes.ts';

/** Attributes kept column by column. `columnAt` is called when a field is first asked for. */
export function byColumn(fields: string[], columnAt: (place: number) => Column): Attributes {
  const places = new Map(fields.map((field, place) => [field, place]));
  const columns: Column[] = [];
  const at = (place: number) => (columns[place] ??= columnAt(place));

  return {
    fields,
    column: (field) => (places.has(field) ? at(places.get(field)!) : () => undefined),
    row: (feature) => Object.fromEntries(fields.map((field, place) => [field, at(place)(feature)])),
  };
}
