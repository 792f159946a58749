import { KasugaiError } from '../../errors.ts';
import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import type { Chunks } from './chunks.ts';
import { BY_ROW, Findings } from './findings.ts';
import { emptyDataset, readTables } from './read-tables.ts';
import type { Reader } from './reader.ts';
import { findHeader } from './sheet-header.ts';
import { readSheet } from './sheet.ts';
import { refuseWrongFile } from './wrong-file.ts';
import { readCells, sharing, stringOf, type Shared } from './xlsx-cells.ts';
import { cellFormats } from './xlsx-formats.ts';
import { childOf, childrenOf, readXml, type Visitor } from './xml.ts';
import { Archive, isZip } from './zip.ts';

function notAWorkbook(): KasugaiError {
  return new KasugaiError('invalidData', {
    en: 'This is not an Excel workbook (.xlsx), or a part of it is missing. Save it again as .xlsx, or as CSV.',
    ja: 'Excel ブック（.xlsx）ではないか、一部が欠けています。.xlsx か CSV で保存し直してください。',
  });
}

function partOf(archive: Archive, path = ''): Chunks {
  const entry = archive.find(path);
  if (!entry) throw notAWorkbook();

  return archive.chunks(entry);
}

/** The parts that a part refers to. `type` is the last word of the relationship's URL. */
async function relationsOf(archive: Archive, path: string) {
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const list = partOf(archive, `${folder}_rels/${path.slice(folder.length)}.rels`);

  return childrenOf(await readXml(list, 'xlsx'), 'Relationship').map(({ attributes }) => {
    const { Id: id, Type = '', Target = '' } = attributes;

    return {
      id,
      type: Type.split('/').at(-1),
      path: Target.startsWith('/') ? Target.slice(1) : folder + Target,
    };
  });
}

async function readWorksheet(
  chunks: Chunks,
  shared: Shared,
  options: ReadOptions,
): Promise<Dataset> {
  const findings = new Findings(BY_ROW);
  const { rows, lines } = await readCells(chunks, shared, findings);
  if (rows.length === 0) return emptyDataset();

  const { row: header } = await findHeader([rows], options);

  return readSheet({ rows, lines, header, findings }, options);
}

export const read: Reader = async (file, options) => {
  const bytes = await file.bytes();
  refuseWrongFile(bytes, 'xlsx');
  if (!isZip(bytes)) throw notAWorkbook();

  const archive = await Archive.of(bytes, file);
  const main = (await relationsOf(archive, '')).find(({ type }) => type === 'officeDocument');
  const workbook = await readXml(partOf(archive, main?.path), 'xlsx');
  if (workbook?.name !== 'workbook') throw notAWorkbook();

  const relations = await relationsOf(archive, main!.path);
  const readPart = (kind: string, visit?: Visitor) => {
    const entry = archive.find(relations.find(({ type }) => type === kind)?.path ?? '');

    return entry && readXml(archive.chunks(entry), 'xlsx', visit);
  };
  const strings: string[] = [];
  const [styles] = await Promise.all([
    readPart('styles'),
    readPart('sharedStrings', (one) => one.name === 'si' && strings.push(stringOf(one)) > 0),
  ]);
  const is1904 = /^(1|true)$/.test(childOf(workbook, 'workbookPr')?.attributes.date1904 ?? '');
  const shared = sharing(strings, cellFormats(styles, is1904));

  const paths = new Map(
    relations.filter(({ type }) => type === 'worksheet').map(({ id, path }) => [id, path]),
  );
  const sheets = childrenOf(childOf(workbook, 'sheets'), 'sheet').flatMap(({ attributes }) => {
    const { name = '', state = 'visible' } = attributes;
    const path = paths.get(Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1]);
    const read = () => readWorksheet(partOf(archive, path), shared, options);

    return path ? [{ name, isExtra: state !== 'visible', read }] : [];
  });

  return readTables(sheets, options);
};
