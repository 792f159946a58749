import type { ReadOptions } from '../../contract.ts';
import type { Dataset } from '../../dataset.ts';
import type { Outline } from '../../geometry/outline.ts';
import { Outlines } from '../binary/outlines.ts';
import { projectionOf } from '../crs.ts';
import type { DataFile } from '../file.ts';
import { placeTable } from '../place-table.ts';
import { Wkb } from '../wkb.ts';
import { projectionOfSystem, type Listed } from './catalogue.ts';
import { Cursor, Kind } from './cursor.ts';
import { GEOPACKAGE, quoted, type Database } from './database.ts';
import { Rows } from './rows.ts';

/** Before its WKB a geometry has "GP", a version, flags, its system, and perhaps its bounds. */
const BLOB = { magic: 0x4750, flagsAt: 3, headerBytes: 8, emptyFlag: 0x10 };
const ENVELOPE_BYTES = [0, 32, 48, 48, 64];

/** Gives the geometry of the cursor's row. */
function geometryReader(cursor: Cursor, column: number): () => Outline | undefined {
  let view = new DataView(cursor.heap.buffer);

  return () => {
    const kind = cursor.kind(column);
    if (kind === Kind.null) return undefined;

    cursor.find(column, kind);
    const { heap, start, end } = cursor;
    if (view.buffer !== heap.buffer) view = new DataView(heap.buffer);

    const isBlob = end - start >= BLOB.headerBytes && view.getUint16(start) === BLOB.magic;
    const flags = isBlob ? heap[start + BLOB.flagsAt]! : 0;
    const envelope = isBlob ? ENVELOPE_BYTES[(flags >> 1) & 0b111] : undefined;
    if (flags & BLOB.emptyFlag) return undefined;

    // With nothing to read, the geometry counts as malformed.
    return new Wkb(view, envelope === undefined ? end : start + BLOB.headerBytes + envelope, end);
  };
}

async function projectionFor(
  database: Database,
  { name, geometry }: Required<Listed>,
  crs?: string,
) {
  if (crs) return projectionOf(crs);

  // The system of a table with nothing in it does not matter.
  const isEmpty = database.rows(`SELECT 1 FROM ${quoted(name)} LIMIT 1`).length === 0;

  return isEmpty ? undefined : projectionOfSystem(database, geometry.system);
}

async function readFeatures(
  file: DataFile,
  database: Database,
  { cursor, table }: { cursor: Cursor; table: Required<Listed> },
  { crs }: ReadOptions,
): Promise<Dataset> {
  const wanted = table.geometry.column.toLowerCase();
  const column = cursor.columns.findIndex(({ name }) => name.toLowerCase() === wanted);
  if (column < 0) throw GEOPACKAGE.damaged(`the column ${table.geometry.column} is missing`);

  const outlines = new Outlines(file.signal, await projectionFor(database, table, crs));
  const others = [...cursor.columns.keys()].filter((place) => place !== column);
  const rows = new Rows(cursor, others);
  const geometry = geometryReader(cursor, column);

  /** False after the last row. */
  function takeTurn(): boolean {
    database.resume();
    while (!outlines.isTurnOver) {
      if (!cursor.step()) return false;

      rows.add();
      outlines.add(geometry(), outlines.count);
    }

    return true;
  }

  while (database.run(takeTurn)) await outlines.pause();

  return {
    ...outlines.finish(),
    attributes: rows.finish(),
    geometryName: cursor.columns[column]!.name,
  };
}

export async function readTable(
  file: DataFile,
  database: Database,
  table: Listed,
  options: ReadOptions,
): Promise<Dataset> {
  database.begin();

  const { geometry } = table;
  const cursor = database.run(() => new Cursor(database, table.name));

  try {
    if (geometry) {
      return await readFeatures(file, database, { cursor, table: { ...table, geometry } }, options);
    }

    const rows = new Rows(cursor, [...cursor.columns.keys()]);
    database.run(() => {
      while (cursor.step()) rows.add();
    });

    return await placeTable(rows.finish(), rows.count, options);
  } finally {
    cursor.close();
  }
}
