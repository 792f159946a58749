/** A dataset as the rows of a table: sorted, narrowed, and handed out a page at a time. */
import type { Phrase } from '../../language.ts';
import { perDataset, type Dataset } from '../dataset.ts';
import { textOf } from '../values.ts';
import { naturalOrder } from './natural-order.ts';
import { rowSearch } from './row-search.ts';

export interface TableQuery {
  /** Default, and for a field that the dataset lacks: the order of the file. */
  sort?: { field: string; descending: boolean };
  /** Words that must all be in a row, in any width, case or kana type. */
  search?: string;
  /** Only the rows that are not on the map. */
  unplacedOnly?: boolean;
}

export interface TableRow {
  /** The feature's place in the dataset. */
  index: number;
  /** In the order of the page's `fields`. All but numbers are text, cut if very long. */
  values: (string | number)[];
  unplaced?: { line: number; reason: Phrase };
}

export interface TablePage {
  /** Rows that the query gives, on all pages. */
  total: number;
  /** Features in the dataset, whatever the query or the filter. */
  featureTotal: number;
  fields: string[];
  rows: TableRow[];
}

const MAX_CELL_CHARACTERS = 1_000;
const NO_GEOMETRY: Phrase = { en: 'It has no position.', ja: '位置の情報がありません。' };

/** Keeps a dataset's latest result, which is all that a table that is being scrolled asks for. */
function latest<Input>(compute: (dataset: Dataset, input: Input) => Uint32Array) {
  const caches = perDataset((): { key?: string; features?: Uint32Array } => ({}));

  return (dataset: Dataset, input: Input): Uint32Array => {
    const cache = caches(dataset);
    const key = JSON.stringify([input]);
    if (cache.key !== key) Object.assign(cache, { features: compute(dataset, input), key });

    return cache.features!;
  };
}

const sorted = latest(({ attributes, shapes }, sort: TableQuery['sort']) =>
  sort && attributes.fields.includes(sort.field)
    ? naturalOrder(attributes.column(sort.field), shapes.featureTotal, sort.descending)
    : new Uint32Array(shapes.featureTotal).map((_, feature) => feature),
);

const featuresOf = latest((dataset, { sort, search = '', unplacedOnly }: TableQuery) => {
  const { kept, shapes } = dataset;
  const matches = rowSearch(dataset, search);
  const order = sorted(dataset, sort);
  if (!kept && !unplacedOnly && !matches) return order;

  return order.filter(
    (feature) =>
      kept?.[feature] !== 0 &&
      !(unplacedOnly && shapes.isPlaced(feature)) &&
      (!matches || matches(feature)),
  );
});

function cellOf(value: unknown): string | number {
  if (typeof value === 'number') return value;

  const text = textOf(value);

  return text.length > MAX_CELL_CHARACTERS ? `${text.slice(0, MAX_CELL_CHARACTERS)}…` : text;
}

export function tablePage(
  dataset: Dataset,
  query: TableQuery,
  offset: number,
  limit: number,
): TablePage {
  const { attributes, shapes, unplaced } = dataset;
  const features = featuresOf(dataset, query);
  const columns = attributes.fields.map((field) => attributes.column(field));
  const rows = Array.from(features.subarray(offset, offset + limit), (index) => ({
    index,
    values: columns.map((column) => cellOf(column(index))),
    ...(!shapes.isPlaced(index) && {
      unplaced: unplaced?.get(index) ?? { line: index + 1, reason: NO_GEOMETRY },
    }),
  }));

  return {
    total: features.length,
    featureTotal: shapes.featureTotal,
    fields: [...attributes.fields],
    rows,
  };
}

/** Which row of the query a feature is, from 0; -1 if the query leaves it out. */
export function tablePlace(dataset: Dataset, query: TableQuery, featureIndex: number): number {
  return featuresOf(dataset, query).indexOf(featureIndex);
}
