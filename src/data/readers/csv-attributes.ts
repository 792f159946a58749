import type { Attributes, Column } from '../attributes.ts';
import type { Properties } from '../contract.ts';

/** No leading zero, sign or exponent: nothing that a number would lose but trailing zeros. */
const QUANTITY = /^-?(0|[1-9]\d*)(\.\d+)?$/;

function isQuantity(cell: string): boolean {
  return QUANTITY.test(cell) && Math.abs(Number(cell)) <= Number.MAX_SAFE_INTEGER;
}

/** Gives each column a name of its own. A column with neither name nor values has none. */
function nameColumns(header: string[], rows: string[][]): Map<string, number> {
  const width = rows.reduce((widest, cells) => Math.max(widest, cells.length), header.length);
  const places = new Map<string, number>();

  for (let place = 0; place < width; place++) {
    const written = header[place]?.replace(/\s*\n\s*/g, ' ').trim();
    if (!written && !rows.some((cells) => cells[place]?.trim())) continue;

    const base = written || `column_${place + 1}`;
    let name = base;
    for (let copy = 2; places.has(name); copy++) name = `${base}_${copy}`;
    places.set(name, place);
  }

  return places;
}

/** Attributes kept as rows of cells. A column is numbers only if every value survives as one. */
export class CsvAttributes implements Attributes {
  readonly fields: string[];
  private readonly places: Map<string, number>;
  private readonly columns = new Map<string, Column>();

  constructor(
    header: string[],
    private readonly rows: string[][],
  ) {
    this.places = nameColumns(header, rows);
    this.fields = [...this.places.keys()];
  }

  column(field: string): Column {
    const place = this.places.get(field);
    if (place === undefined) return () => undefined;
    if (!this.columns.has(field)) this.columns.set(field, this.typed(place));

    return this.columns.get(field)!;
  }

  row(feature: number): Properties {
    return Object.fromEntries(this.fields.map((field) => [field, this.column(field)(feature)]));
  }

  private typed(place: number): Column {
    const text = (feature: number) => this.rows[feature]![place]?.trim() ?? '';
    const isNumeric =
      this.rows.every((_, feature) => text(feature) === '' || isQuantity(text(feature))) &&
      this.rows.some((_, feature) => text(feature) !== '');

    return isNumeric ? (feature) => (text(feature) === '' ? null : Number(text(feature))) : text;
  }
}
