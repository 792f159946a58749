import type { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import { nameAmong, notFound } from '../../names.ts';
import type { ReadOptions } from '../contract.ts';
import { excerpt } from '../values.ts';
import { shortList } from './findings.ts';
import { looksLikeGeometry } from './geometry-cells.ts';
import { NotMapData } from './read-tables.ts';

const MAX_LISTED_COLUMNS = 12;

/** For each axis, the forms of its header, best first. They are matched against `wordsOf`. */
const HEADERS = {
  lat: [
    /^(緯度|北緯|lat|latitude)$/,
    /緯度|北緯|\b(lat|latitude|latitud|latitudine|breitengrad|ido)\b|纬度|위도/,
    /^(((point|pos|coord|geo) ?)?y( ?(座標|coord|coordinate))?|座標 ?y|northing)( m)?$/,
  ],
  lon: [
    /^(経度|東経|lon|lng|long|longitude)$/,
    /経度|東経|\b(lon|lng|longitude|longitud|longitudine|längengrad|keido)\b|\blong$|經度|经度|경도/,
    /^(((point|pos|coord|geo) ?)?x( ?(座標|coord|coordinate))?|座標 ?x|easting)( m)?$/,
  ],
};
/** One column that holds both, the latitude first. */
const PAIR = /^(緯度 ?経度|lat(itude)? ?(lon|lng|long|longitude))$/;
const WORLD_DATUM = /世界|wgs|jgd|10進|十進/;
const GEOMETRY =
  /^(geometry|geom|the geom|wkb|wkt|wkb geometry|wkt geom|geo ?json|shape|geo shape|図形)$/;

type Axis = keyof typeof HEADERS;

/** Which columns hold a table's positions. `lat` and `lon` may be the same column. */
export type PositionColumns =
  { geometry: number } | ({ warnings: Phrase[]; isExported?: boolean } & Record<Axis, number>);

export interface Choice extends Pick<ReadOptions, Axis | 'geom'> {
  /** The coordinates are lengths, so X and Y are likelier than latitude and longitude. */
  isProjected: boolean;
}

/** A header as lower-case words: `stop_lat`, `decimalLatitude` and `緯度（度）` come apart. */
export function wordsOf(cell: string): string {
  return cell
    .normalize('NFKC')
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .replace(/(?<=\p{Script=Han}) (?=\p{Script=Han})/gu, '')
    .trim();
}

function named(cells: readonly string[], name: string): number[] {
  const found = nameAmong(name, cells);

  return found === undefined ? [] : [cells.indexOf(found)];
}

/** The columns that could hold an axis and are equally likely to. */
function candidates(cells: readonly string[], axis: Axis, chosen: Choice): number[] {
  const words = cells.map(wordsOf);
  const where = (test: (column: number) => boolean) => [...cells.keys()].filter(test);
  const name = chosen[axis];
  if (name) return named(cells, name);

  const otherAxis = HEADERS[axis === 'lat' ? 'lon' : 'lat'];
  for (const pattern of chosen.isProjected ? HEADERS[axis].toReversed() : HEADERS[axis]) {
    const found = where((column) => pattern.test(words[column]!)).filter(
      (column) => !otherAxis.some((other) => other.test(words[column]!)),
    );
    const inWorldDatum = found.filter((column) => WORLD_DATUM.test(words[column]!));

    if (found.length > 0) return inWorldDatum.length > 0 ? inWorldDatum : found;
  }

  return where((column) => PAIR.test(words[column]!));
}

function ambiguity(cells: readonly string[], lat: number, lon: number): Phrase {
  const [north, east] = [excerpt(cells[lat]!), excerpt(cells[lon]!)];

  return {
    en: `Several columns could hold the position; "${north}" and "${east}" were used. Choose others with lat= and lon=.`,
    ja: `位置を表す列が複数あるため、「${north}」と「${east}」を使いました。lat= と lon= で変更できます。`,
  };
}

function coordinateColumns(names: readonly string[], chosen: Choice): PositionColumns | undefined {
  const [lat, ...otherLats] = candidates(names, 'lat', chosen);
  const [lon, ...otherLons] = candidates(names, 'lon', chosen);
  if (lat === undefined || lon === undefined) return undefined;

  // An exported table ends with the positions as they are on the map, whatever it held before.
  const isChosen = chosen.lat || chosen.lon || chosen.isProjected;
  const others = names.slice(0, -2);
  if (!isChosen && names.slice(-2).join() === 'longitude,latitude') {
    const isExported = candidates(others, 'lat', chosen).length > 0;

    return { lat: others.length + 1, lon: others.length, warnings: [], isExported };
  }

  const isAmbiguous = otherLats.length + otherLons.length > 0;

  return { lat, lon, warnings: isAmbiguous ? [ambiguity(names, lat, lon)] : [] };
}

/** `sample` gives the first few values of a column that are not empty. */
export function findPositionColumns(
  names: readonly string[],
  sample: (column: number) => unknown[],
  chosen: Choice,
): PositionColumns | undefined {
  const first = (test: (column: number) => boolean) => {
    const geometry = names.findIndex((_, column) => test(column));

    return geometry >= 0 ? { geometry } : undefined;
  };
  const { geom } = chosen;
  if (geom) return first((column) => column === named(names, geom)[0]);
  if (chosen.lat || chosen.lon) return coordinateColumns(names, chosen);

  const isNamed = (column: number) => GEOMETRY.test(wordsOf(names[column]!));
  const isFilled = (column: number) =>
    names[column]!.trim() !== '' &&
    !looksLikeGeometry(names[column]) &&
    looksLikeGeometry(sample(column)[0]);

  return (
    first((column) => isNamed(column) && sample(column).some(looksLikeGeometry)) ??
    first((column) => sample(column)[0] instanceof Uint8Array && isFilled(column)) ??
    coordinateColumns(names, chosen) ??
    first(isFilled) ??
    first((column) => isNamed(column) && sample(column).length === 0)
  );
}

/** The error for a column that the layer's line names and the table lacks. */
export function missingColumn(names: readonly string[], chosen: Choice): KasugaiError | undefined {
  const missing = [chosen.geom, chosen.lat, chosen.lon].find(
    (name) => name && named(names, name).length === 0,
  );
  if (!missing) return undefined;

  return new NotMapData(
    'notFound',
    notFound({ en: 'column', ja: '列' }, missing, shown(names)).problem,
  );
}

const shown = (names: readonly string[]) =>
  names.map((name) => excerpt(name.trim())).filter(Boolean);

/** A table of which no column holds a position. */
export class NoPositions extends NotMapData {
  constructor(names: readonly string[]) {
    const listed = shortList(shown(names), MAX_LISTED_COLUMNS);

    super('invalidData', {
      en: `The table has no latitude and longitude columns, and no geometry column. Name them 緯度 and 経度, or lat and lon, or choose them with lat= and lon=, or geom=. Its columns are: ${listed}`,
      ja: `緯度・経度の列も図形の列も見つかりません。列名を「緯度」「経度」にするか、lat= と lon=、または geom= で指定してください。表の列：${listed}`,
    });
  }
}
