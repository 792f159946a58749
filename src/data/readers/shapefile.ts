/** A ZIP file of shapefiles or, failing those, of files in any other format that we read. */
import { KasugaiError } from '../../errors.ts';
import { extensionOf, formatNamed, type Format } from '../../formats.ts';
import type { ReadOptions } from '../contract.ts';
import { excerpt } from '../values.ts';
import { shortList } from './findings.ts';
import { readTables, type Table } from './read-tables.ts';
import { readDataset, type Reader } from './reader.ts';
import { readShapefile } from './shapefile-table.ts';
import { isShp } from './shp.ts';
import { refuseWrongFile } from './wrong-file.ts';
import { Archive, isZip, type Entry } from './zip.ts';

/** Portals pack the same data in several formats, and notes beside it. The earliest kind is read. */
const PREFERENCE = [
  'shp',
  'gpkg fgb parquet geoparquet',
  'geojson topojson geojsonl geojsons ndjson jsonl',
  'kml kmz gpx',
  'csv tsv',
  'xlsx xlsm',
  'json',
  'txt',
].map((extensions) => extensions.split(' '));
/** The national land data comes twice, in folders named for the encodings. */
const SHIFT_JIS_FOLDER = /(?<=^|\/)(shift[-_ ]?jis|sjis)(?=\/)/i;

const NOT_ZIPPED = {
  en: 'A .shp file alone has neither attributes nor a coordinate system. Zip it with its .dbf, .shx, .prj and .cpg files.',
  ja: '.shp ファイルだけでは属性も座標系も分かりません。.dbf、.shx、.prj、.cpg と一緒に ZIP にしてください。',
};
const NOT_A_ZIP = {
  en: 'This is not a ZIP file. A shapefile is read as a ZIP of its .shp, .dbf, .shx, .prj and .cpg files.',
  ja: 'ZIP ファイルではありません。シェープファイルは .shp、.dbf、.shx、.prj、.cpg をまとめた ZIP にしてください。',
};

interface Member {
  entry: Entry;
  format: Format;
  rank: number;
  /** The path without its extension, and the last part of that. */
  stem: string;
  name: string;
}

function membersOf(archive: Archive): Member[] {
  return archive.entries.flatMap((entry) => {
    const extension = extensionOf(entry.path.replace(/[?#]/g, ''));
    const rank = PREFERENCE.findIndex((extensions) => extensions.includes(extension));
    const stem = entry.path.slice(0, -extension.length - 1);
    const isTwin =
      SHIFT_JIS_FOLDER.test(stem) && archive.find(entry.path.replace(SHIFT_JIS_FOLDER, 'UTF-8'));

    return rank < 0 || isTwin
      ? []
      : [{ entry, format: formatNamed(extension)!, rank, stem, name: stem.split('/').at(-1)! }];
  });
}

function nothingToRead({ entries }: Archive): KasugaiError {
  const list = shortList(entries.map(({ path }) => excerpt(path.split('/').at(-1)!)));

  return new KasugaiError('invalidData', {
    en: `The ZIP file holds no .shp file, and no other data that can be read${list && ` (it holds ${list})`}. A ZIP file inside it must be unpacked first.`,
    ja: `ZIP の中に .shp ファイルも、ほかの読み込めるデータもありません${list && `（内容：${list}）`}。ZIP の中の ZIP は先に展開してください。`,
  });
}

function tablesOf(archive: Archive, members: Member[], options: ReadOptions): Table[] {
  const best = Math.min(...members.map(({ rank }) => rank));
  const main = members.filter(({ rank }) => rank === best);
  const uses = new Map<string, number>();

  for (const { name } of main) uses.set(name, (uses.get(name) ?? 0) + 1);

  const isOffered = ({ rank, name }: Member) =>
    rank === best || !(uses.has(name) || PREFERENCE[rank]!.includes('txt'));

  return members.filter(isOffered).map(({ entry, format, rank, stem, name }) => ({
    name: rank > best ? entry.path : uses.get(name) === 1 ? name : stem,
    isExtra: rank > best,
    read: async () =>
      format === 'shp'
        ? readShapefile(archive, stem, options)
        : readDataset(format, await archive.open(entry), { ...options, table: undefined }),
  }));
}

export const read: Reader = async (file, options) => {
  const bytes = await file.bytes();
  refuseWrongFile(bytes, 'shp');
  if (!isZip(bytes)) throw new KasugaiError('invalidData', isShp(bytes) ? NOT_ZIPPED : NOT_A_ZIP);

  const archive = await Archive.of(bytes, file);
  const members = membersOf(archive);
  const [first] = members;
  if (!first) throw nothingToRead(archive);

  // With nothing to choose among, `table=` means a sheet or table inside the member.
  if (members.length === 1 && first.format !== 'shp' && options.table !== first.name) {
    return readDataset(first.format, await archive.open(first.entry), options);
  }

  return readTables(tablesOf(archive, members, options), options);
};
