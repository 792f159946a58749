import { ObjectAttributes } from '../../../src/data/attributes.ts';
import { ShapesBuilder } from '../../../src/data/geometry/builder.ts';
import { geometryOf } from '../../../src/data/geometry/to-geojson.ts';
import { DataFile } from '../../../src/data/readers/file.ts';
import { readDataset } from '../../../src/data/readers/reader.ts';
import { filesIn } from '../../../src/sql-text.ts';
import { testSql } from '../sql-support.js';
import { point } from '../support.js';

export const { signal } = new AbortController();
export const sql = testSql();

/** A feature for each row, at its `geometry` or else at some point. */
export function table(rows) {
  const builder = new ShapesBuilder();
  const attributes = new ObjectAttributes();

  for (const { geometry = point(138, 35), ...properties } of rows) {
    builder.add(geometry);
    attributes.add(properties);
  }

  return { shapes: builder.finish(), attributes, ids: [], warnings: [] };
}

export function csv(text) {
  return readDataset('csv', new DataFile(new Blob([text]), signal), { isTable: true });
}

/** The numbers of the features that a filter keeps. */
export async function kept(dataset, where, view) {
  const marks = await sql.filter(dataset, where, signal, view);

  return [...marks.keys()].filter((feature) => marks[feature]);
}

export const everyRow = ({ shapes }, read) =>
  Array.from({ length: shapes.featureTotal }, (_, row) => read(row));
export const geometries = (dataset) =>
  everyRow(dataset, (row) => geometryOf(dataset.shapes.arrays, row));

/** `files` are datasets by path. */
export function select(text, files = {}, { view, engine = sql } = {}) {
  return engine.select(
    text,
    new Map(filesIn(text).map(({ id, path }) => [id, files[path]])),
    signal,
    view,
  );
}

/** The rows of a query that has no geometry of its own, as lists. */
export async function rows(text, files) {
  const result = await select(`SELECT *, 35 AS lat, 138 AS lon FROM (${text})`, files);

  return everyRow(result, (row) => Object.values(result.attributes.row(row)).slice(0, -2));
}

export async function valueOf(expression) {
  return (await rows(`SELECT ${expression}`))[0][0];
}

/** A query over datasets by title. */
export async function query(text, datasets = {}, options = {}) {
  const layers = Object.entries(datasets).map(([title, dataset]) => ({
    dataset,
    written: [title],
    names: [title],
  }));
  const result = await sql.query(text, layers, signal, options);
  const each = (read) => Array.from({ length: result.rowCount }, (_, row) => read(row));

  return {
    ...result,
    rows: each((row) => result.fields.map((field) => result.column(field)(row))),
    features: each((row) => result.featuresOf(row).map((indexes) => [...indexes])),
  };
}
