import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import { ObjectAttributes } from '../attributes.ts';
import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { excerpt } from '../values.ts';
import { Features } from './features.ts';
import { shortList } from './findings.ts';
import { chooseTables, mergeTables, type NamedDataset } from './merge-tables.ts';

/** One of the sheets, objects or member files of a file. */
export interface Table {
  name: string;
  /** It is read only if `table=` asks for it. */
  isExtra?: boolean;
  read(): Promise<Dataset>;
}

/** For what may well lie beside a file's map data, such as a sheet of notes. */
export class NotMapData extends KasugaiError {}

export const emptyDataset = () => new Features().finish(new ObjectAttributes());

function leftOut(names: string[]): Phrase {
  const listed = shortList(names.map(excerpt));

  return {
    en: `Not read: ${listed}. To read one of these, or to see why it cannot be, name it with table=.`,
    ja: `読み込んでいないもの：${listed}。table= で指定すると、読み込むか、読み込めない理由を確認できます。`,
  };
}

function naming(name: string, { problem: { code, en, ja } }: KasugaiError): KasugaiError {
  return new KasugaiError(code, { en: `${excerpt(name)}: ${en}`, ja: `${excerpt(name)}：${ja}` });
}

/** The table that `table=` names, else all that hold map data as one dataset. */
export async function readTables(tables: Table[], { table }: ReadOptions): Promise<Dataset> {
  const chosen = chooseTables(tables, table);
  const read: NamedDataset[] = [];
  const skipped: string[] = [];
  let firstRefusal: KasugaiError | undefined;

  for (const one of chosen) {
    try {
      if (one.isExtra && !table) skipped.push(one.name);
      else read.push({ name: one.name, dataset: await one.read() });
    } catch (error) {
      if (tables.length === 1 || !(error instanceof KasugaiError)) throw error;
      if (!(error instanceof NotMapData)) throw naming(one.name, error);

      firstRefusal ??= naming(one.name, error);
      skipped.push(one.name);
    }
  }

  const filled = read.filter(({ dataset }) => dataset.shapes.featureTotal > 0);
  if (filled.length === 0 && firstRefusal) throw firstRefusal;

  const dataset = filled.length > 0 ? mergeTables(filled) : (read[0]?.dataset ?? emptyDataset());

  return {
    ...dataset,
    warnings: [...dataset.warnings, ...(skipped.length > 0 ? [leftOut(skipped)] : [])],
    ...(tables.length > 1 && { tables: tables.map(({ name }) => name) }),
  };
}
