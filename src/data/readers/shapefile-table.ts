import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import type { Attributes } from '../attributes.ts';
import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { projectionOf } from './crs.ts';
import { Dbf } from './dbf.ts';
import { Features } from './features.ts';
import { NO_GEOMETRY } from './findings.ts';
import { shapesOf } from './shp.ts';
import type { Archive } from './zip.ts';

const REASONS = {
  deleted: {
    en: 'skipped, being marked as deleted',
    ja: '削除済みの印があるため読み飛ばしました',
  },
  multiPatch: {
    en: 'not on the map, because MultiPatch (3D surface) shapes are not supported',
    ja: 'マルチパッチ（3D の面）には対応していないため表示していません',
  },
  malformed: NO_GEOMETRY.malformed,
  noShape: NO_GEOMETRY.empty,
  noRecord: {
    en: 'no attributes, because the .dbf file has fewer records than there are shapes',
    ja: '.dbf ファイルのレコードが図形より少ないため、属性がありません',
  },
};
const NO_DBF = {
  en: 'There is no .dbf file, so the shapes have no attributes.',
  ja: '.dbf ファイルがないため、属性はありません。',
};
const NO_PRJ = {
  en: 'There is no .prj file, so the coordinates were read as WGS 84 degrees. Name another system with crs=.',
  ja: '.prj ファイルがないため、世界測地系の経度・緯度として読み込みました。ほかの座標系は crs= で指定してください。',
};
const NOT_DEGREES = {
  en: 'There is no .prj file, and the coordinates are not degrees. Add the .prj file, or name the coordinate system with crs=, such as crs=EPSG:6677.',
  ja: '.prj ファイルがなく、座標は経度・緯度ではありません。.prj ファイルを追加するか、crs=EPSG:6677 のように座標系を指定してください。',
};

const NO_ATTRIBUTES: Attributes = { fields: [], column: () => () => undefined, row: () => ({}) };

/** Reads the shapefile whose files lie in an archive under the path `stem`. */
export async function readShapefile(
  archive: Archive,
  stem: string,
  options: ReadOptions,
): Promise<Dataset> {
  const [shp, shx, dbf, ...texts] = await Promise.all(
    ['shp', 'shx', 'dbf', 'prj', 'cpg', 'qml'].map(async (extension) => {
      const entry = archive.find(`${stem}.${extension}`);

      return entry && archive.bytes(entry);
    }),
  );
  const [prj, cpg, qml] = texts.map((bytes) => new TextDecoder().decode(bytes).trim());
  const crs = options.crs || prj;
  const table = dbf && new Dbf(dbf, cpg);
  const features = new Features(await projectionOf(crs));
  const records: number[] = [];
  let record = 0;

  for (const shape of shapesOf(shp!, shx)) {
    const place = ++record;

    if (table?.isDeleted(place - 1)) {
      features.findings.note(REASONS.deleted, place);
      continue;
    }

    records.push(place - 1);
    if (table && place > table.count) features.findings.note(REASONS.noRecord, place);
    if (typeof shape === 'string') features.addUnplaced(REASONS[shape], place);
    else features.add(shape, undefined, place);
    if (!crs && features.rangeError) throw new KasugaiError('invalidData', NOT_DEGREES);
  }
  for (; table && record < table.count; record++) {
    if (table.isDeleted(record)) continue;

    records.push(record);
    features.addUnplaced(REASONS.noShape, record + 1);
  }

  const warnings: Phrase[] = [...(crs ? [] : [NO_PRJ]), ...(table?.warnings ?? [NO_DBF])];
  const dataset = features.finish(table?.attributes(records) ?? NO_ATTRIBUTES, warnings);

  return qml ? { ...dataset, styles: [{ qml, first: 0, end: features.count }] } : dataset;
}
