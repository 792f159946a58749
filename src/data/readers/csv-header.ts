import Papa from 'papaparse';
import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import { notFound } from '../../names.ts';
import { fold } from '../../text.ts';
import type { DataSource } from '../contract.ts';
import { excerpt } from '../values.ts';

const SEPARATORS = [',', '\t', ';', '|'];
/** How far down the header is looked for, below titles and notes. */
const HEADER_ROWS = 30;
const HEADER_CHARACTERS = 256 * 1024;
const MAX_LISTED_COLUMNS = 12;

/** For each axis, the forms of its header, best first. They are matched against `wordsOf`. */
const HEADERS = {
  lat: [
    /^(緯度|北緯|lat|latitude)$/,
    /緯度|北緯|\b(lat|latitude|latitud|latitudine|breitengrad|ido)\b|纬度|위도/,
    /^((point|pos|coord|geo) ?)?y( ?(座標|coord|coordinate))?$|^座標 ?y$/,
  ],
  lon: [
    /^(経度|東経|lon|lng|long|longitude)$/,
    /経度|東経|\b(lon|lng|longitude|longitud|longitudine|längengrad|keido)\b|\blong$|經度|经度|경도/,
    /^((point|pos|coord|geo) ?)?x( ?(座標|coord|coordinate))?$|^座標 ?x$/,
  ],
};
/** One column that holds both, the latitude first. */
const PAIR = /^(緯度 ?経度|lat(itude)? ?(lon|lng|long|longitude))$/;
const WORLD_DATUM = /世界|wgs|jgd|10進|十進/;
const TOKYO_DATUM = /日本測地系(?!\s*20)|旧測地系|tokyo.?datum/i;
const TOKYO_DATUM_WARNING = {
  en: 'The positions are in the old Tokyo Datum and were not converted: they are some 400 m off.',
  ja: '座標が日本測地系（旧測地系）です。変換していないため、約 400 m ずれて表示されます。',
};

type Axis = keyof typeof HEADERS;
type Chosen = Pick<DataSource, Axis>;

/** Where a file's header is, and which columns hold the position. They may be the same column. */
export interface Header extends Record<Axis, number> {
  separator: string;
  /** Rows above it. */
  row: number;
  warnings: Phrase[];
}

/** A header as lower-case words: `stop_lat`, `decimalLatitude` and `緯度（度）` come apart. */
function wordsOf(cell: string): string {
  return cell
    .normalize('NFKC')
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .replace(/(?<=\p{Script=Han}) (?=\p{Script=Han})/gu, '')
    .trim();
}

/** The columns that could hold an axis and are equally likely to. */
function candidates(cells: string[], axis: Axis, chosen: Chosen): number[] {
  const words = cells.map(wordsOf);
  const where = (test: (column: number) => boolean) => [...cells.keys()].filter(test);
  const name = chosen[axis];
  if (name) return where((column) => fold(cells[column]!) === fold(name)).slice(0, 1);

  const otherAxis = HEADERS[axis === 'lat' ? 'lon' : 'lat'];
  for (const pattern of HEADERS[axis]) {
    const found = where((column) => pattern.test(words[column]!)).filter(
      (column) => !otherAxis.some((other) => other.test(words[column]!)),
    );
    const inWorldDatum = found.filter((column) => WORLD_DATUM.test(words[column]!));

    if (found.length > 0) return inWorldDatum.length > 0 ? inWorldDatum : found;
  }

  return where((column) => PAIR.test(words[column]!));
}

function ambiguity(cells: string[], lat: number, lon: number): Phrase {
  const [north, east] = [excerpt(cells[lat]!), excerpt(cells[lon]!)];

  return {
    en: `Several columns could hold the position; "${north}" and "${east}" were used. Choose others with lat= and lon=.`,
    ja: `位置を表す列が複数あるため、「${north}」と「${east}」を使いました。lat= と lon= で変更できます。`,
  };
}

function noHeader(rows: string[][], chosen: Chosen): KasugaiError {
  const filled = rows.map((cells) => cells.map((cell) => excerpt(cell.trim())).filter(Boolean));
  const columns = filled.reduce((a, b) => (b.length > a.length ? b : a), []);

  for (const axis of ['lat', 'lon'] as const) {
    const name = chosen[axis];
    const isMissing = name && candidates(columns, axis, chosen).length === 0;

    if (isMissing) return notFound({ en: 'column', ja: '列' }, name, columns);
  }

  const list = columns.slice(0, MAX_LISTED_COLUMNS).join(', ');
  const shown = columns.length > MAX_LISTED_COLUMNS ? `${list}, …` : list;

  return new KasugaiError('invalidData', {
    en: `The file has no latitude and longitude columns. Name them 緯度 and 経度, or lat and lon, or choose them with lat= and lon=. Its columns are: ${shown}`,
    ja: `緯度・経度の列が見つかりません。列名を「緯度」「経度」にするか、lat= と lon= で指定してください。ファイルの列：${shown}`,
  });
}

/** Finds the first row that names both coordinates. That settles the separator too. */
export function findHeader(text: string, chosen: Chosen): Header {
  const start = text.slice(0, HEADER_CHARACTERS);
  const readings = SEPARATORS.flatMap((separator) =>
    Papa.parse<string[]>(start, {
      delimiter: separator,
      newline: '\n',
      preview: HEADER_ROWS,
    }).data.map((cells, row) => ({ separator, cells, row })),
  );
  const headers: Header[] = [];

  for (const { separator, cells, row } of readings.sort((a, b) => a.row - b.row)) {
    const [lat, ...otherLats] = candidates(cells, 'lat', chosen);
    const [lon, ...otherLons] = candidates(cells, 'lon', chosen);
    if (lat === undefined || lon === undefined) continue;

    const isAmbiguous = otherLats.length + otherLons.length > 0;
    const warnings = isAmbiguous ? [ambiguity(cells, lat, lon)] : [];
    if (TOKYO_DATUM.test(wordsOf(cells[lat]!))) warnings.push(TOKYO_DATUM_WARNING);
    headers.push({ separator, row, lat, lon, warnings });
  }

  // Read with the wrong separator, `lat,lon` looks like one column that holds both.
  const header = headers.find(({ lat, lon }) => lat !== lon) ?? headers[0];
  if (header) return header;

  throw noHeader(
    readings.map(({ cells }) => cells),
    chosen,
  );
}
