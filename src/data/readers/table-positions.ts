import { takesDegrees } from '../geometry/vertices.ts';
import type { Phrase } from '../../language.ts';
import type { Column } from '../attributes.ts';
import type { ReadOptions } from '../contract.ts';
import { isEmpty, textOf } from '../values.ts';
import { coordinatePlacer, splitPair, type Pair } from './coordinate-cells.ts';
import { projectionOf, type ToLonLat } from './crs.ts';
import { geometryPlacer, looksLikeGeometry, systemOf } from './geometry-cells.ts';
import type { Placer } from './placer.ts';
import { findPositionColumns, missingColumn, wordsOf } from './position-columns.ts';
import { settleAxes } from './survey-axes.ts';

const SAMPLE_VALUES = 30;
const TOKYO_CODE = 4301;
const TOKYO_DATUM = /日本測地系(?!\s*20)|旧測地系|tokyo.?datum|^tokyo$/i;
const DATUM_COLUMN = /^(測地系|座標系|(geodetic )?datum)$/;
const TOKYO_DATUM_WARNING = {
  en: 'Positions marked as Tokyo Datum (日本測地系) were converted to WGS 84.',
  ja: '日本測地系（旧測地系）の座標を世界測地系に変換しました。',
};

export interface Table {
  names: readonly string[];
  rowCount: number;
  column(name: string): Column;
  /** The number that a row has in its file. */
  lineOf(row: number): number;
  isTotal?(row: number): boolean;
}

/** How the rows of a table get onto the map. */
export interface Positions {
  placer: Placer;
  warnings: Phrase[];
  /** For the builder, where the placer does not convert positions itself. */
  toLonLat?: ToLonLat;
  geometryName?: string;
  /** The column of latitudes, if it holds degrees and nothing else. */
  latitudeName?: string;
}

function sampleOf(table: Table, name: string): unknown[] {
  const column = table.column(name);
  const values: unknown[] = [];

  for (let row = 0; row < table.rowCount && values.length < SAMPLE_VALUES; row++) {
    if (!isEmpty(column(row))) values.push(column(row));
  }

  return values;
}

/** The Tokyo Datum may be marked in the header, or row by row in a column of its own. */
async function datumOf(table: Table, latitudeName: string) {
  const datumName = table.names.find((name) => DATUM_COLUMN.test(wordsOf(name)));
  const datum = datumName === undefined ? undefined : table.column(datumName);
  const isAllTokyo = TOKYO_DATUM.test(wordsOf(latitudeName));
  const isTokyo = (row: number) => isAllTokyo || TOKYO_DATUM.test(textOf(datum?.(row)));

  for (let row = 0; (isAllTokyo || datum) && row < table.rowCount; row++) {
    if (!isTokyo(row)) continue;

    const shift = await projectionOf(TOKYO_CODE);

    return (at: number) => (isTokyo(at) ? shift : undefined);
  }

  return undefined;
}

async function ofGeometries(table: Table, name: string, { crs }: ReadOptions): Promise<Positions> {
  const first = crs ? undefined : sampleOf(table, name).find(looksLikeGeometry);

  return {
    placer: geometryPlacer(table.column(name), first),
    toLonLat: await projectionOf(crs || systemOf(first)),
    geometryName: name,
    warnings: [],
  };
}

/** Undefined if no column holds a position. */
export async function positionsOf(
  table: Table,
  options: ReadOptions,
): Promise<Positions | undefined> {
  const { names, rowCount } = table;
  const toLonLat = await projectionOf(options.crs);
  const choice = { ...options, isProjected: !takesDegrees(toLonLat) };
  const found = findPositionColumns(names, (place) => sampleOf(table, names[place]!), choice);
  const missing = !found && missingColumn(names, choice);
  if (missing) throw missing;
  if (!found) return undefined;
  if ('geometry' in found) return ofGeometries(table, names[found.geometry]!, options);

  const [y, x] = [names[found.lat]!, names[found.lon]!];
  const [north, east] = [table.column(y), table.column(x)];
  const pair: Pair = x === y ? splitPair(north) : (row) => [north(row), east(row)];

  if (choice.isProjected) {
    const isChosen = options.lat || options.lon || x === y;
    const axes = isChosen
      ? { pair, warnings: [] }
      : settleAxes({ pair, rowCount, x, y }, options.crs, toLonLat!);

    return {
      placer: coordinatePlacer({ pair: axes.pair, fromLengths: toLonLat }),
      warnings: [...found.warnings, ...axes.warnings],
    };
  }

  const marked = options.crs || found.isExported ? undefined : await datumOf(table, y);

  return {
    placer: coordinatePlacer({ pair, shiftOf: marked ?? (() => toLonLat) }),
    warnings: marked ? [...found.warnings, TOKYO_DATUM_WARNING] : found.warnings,
    latitudeName: x === y ? undefined : y,
  };
}
