import { findName } from '../../names.ts';
import type { Attributes } from '../attributes.ts';
import { boundsOf, type Dataset } from '../dataset.ts';
import { joinShapes } from './join-shapes.ts';

const TABLE_FIELD = 'layer';

export interface NamedDataset {
  name: string;
  dataset: Dataset;
}

/** The tables that `table=` asks for: the one so named, or all. */
export function chooseTables<T extends { name: string }>(tables: T[], wanted?: string): T[] {
  if (!wanted) return tables;

  const names = tables.map(({ name }) => name);

  return [tables[names.indexOf(findName({ en: 'table', ja: 'テーブル' }, wanted, names))]!];
}

/** `base`, or `base_2` and so on if that is taken. */
export function freeName(base: string, isTaken: (name: string) => boolean): string {
  let name = base;

  for (let copy = 2; isTaken(name); copy++) name = `${base}_${copy}`;

  return name;
}

/** The name of the attribute that holds each feature's table. */
export function tableFieldBeside(fields: readonly string[]): string {
  // SQL does not tell names apart by case.
  const lowered = new Set(fields.map((field) => field.toLowerCase()));

  return freeName(TABLE_FIELD, (name) => lowered.has(name));
}

function joinAttributes(tables: NamedDataset[], starts: number[]): Attributes {
  const parts = tables.map(({ dataset }) => dataset.attributes);
  const fields = new Set(parts.flatMap((part) => part.fields));
  const tableField = tableFieldBeside([...fields]);
  const tableOf = new Uint32Array(starts.at(-1)!);

  for (const table of tables.keys()) tableOf.fill(table, starts[table], starts[table + 1]);

  return {
    fields: [...fields, tableField],
    column(field) {
      if (field === tableField) return (feature) => tables[tableOf[feature]!]!.name;

      const columns = parts.map((part) => part.fields.includes(field) && part.column(field));

      return (feature) => {
        const table = tableOf[feature]!;
        const column = columns[table];

        return column ? column(feature - starts[table]!) : undefined;
      };
    },
    row(feature) {
      const table = tableOf[feature]!;

      return { ...parts[table]!.row(feature - starts[table]!), [tableField]: tables[table]!.name };
    },
  };
}

/** The box around what each table would frame, if one of them leaves strays out. */
function focusOf(datasets: Dataset[]): Dataset['focus'] {
  if (!datasets.some(({ focus }) => focus)) return undefined;

  const boxes = datasets.map((one) => one.focus ?? boundsOf([one])).filter((box) => box !== null);
  if (boxes.some(([west, , east]) => west > east)) return undefined;

  const edges = (side: number) => boxes.map((box) => box[side]!);

  return [
    Math.min(...edges(0)),
    Math.min(...edges(1)),
    Math.max(...edges(2)),
    Math.max(...edges(3)),
  ];
}

/** One dataset of several tables. The attribute `layer` names each feature's table. */
export function mergeTables(tables: NamedDataset[]): Dataset {
  if (tables.length === 1) return tables[0]!.dataset;

  const datasets = tables.map(({ dataset }) => dataset);
  const starts = [0];
  const ids: unknown[] = [];
  const unplaced = new Map();
  const styles: Dataset['styles'] = [];

  for (const dataset of datasets) {
    const start = starts.at(-1)!;

    starts.push(start + dataset.shapes.featureTotal);
    dataset.ids.forEach((id, feature) => (ids[start + feature] = id));
    dataset.unplaced?.forEach((why, feature) => unplaced.set(start + feature, why));
    for (const { qml, first, end } of dataset.styles ?? []) {
      styles.push({ qml, first: start + first, end: start + end });
    }
  }

  return {
    shapes: joinShapes(datasets.map(({ shapes }) => shapes)),
    attributes: joinAttributes(tables, starts),
    ids,
    unplaced,
    warnings: tables.flatMap(({ name, dataset }) =>
      dataset.warnings.map(({ en, ja }) => ({ en: `${name}: ${en}`, ja: `${name}：${ja}` })),
    ),
    focus: focusOf(datasets),
    geometryName: datasets.find(({ geometryName }) => geometryName)?.geometryName,
    tables: tables.map(({ name }) => name),
    ...(styles.length > 0 && { styles }),
  };
}
