import { escaped } from './xml.js';
import { zipOf } from './zip.js';

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const SPREADSHEET = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
const FIRST_CUSTOM_FORMAT = 164;

const lettersOf = (column) =>
  (column < 26 ? '' : lettersOf(Math.floor(column / 26) - 1)) +
  String.fromCharCode(65 + (column % 26));

function relationships(targets) {
  const list = targets.map(
    ([type, target], at) =>
      `<Relationship Id="rId${at}" Type="${OFFICE}/${type}" Target="${target}"/>`,
  );

  return `<Relationships xmlns="${PACKAGE}/relationships">${list.join('')}</Relationships>`;
}

function stylesOf(formats) {
  const idOf = (format, at) => (typeof format === 'number' ? format : FIRST_CUSTOM_FORMAT + at);
  const custom = formats.map((format, at) =>
    typeof format === 'number'
      ? ''
      : `<numFmt numFmtId="${idOf(format, at)}" formatCode="${escaped(format)}"/>`,
  );
  const cells = formats.map((format, at) => `<xf numFmtId="${idOf(format, at)}"/>`);

  return `<styleSheet ${MAIN}><numFmts>${custom.join('')}</numFmts><cellXfs>${cells.join('')}</cellXfs></styleSheet>`;
}

/**
 * The files of a workbook, by path. A sheet is `{name, rows, state?, merged?}`. A cell is text, a
 * number, a boolean, null, `{value, format}` with a format's code or id, `{shared}` with the XML of
 * a shared string, or `{type, xml}` with the XML of its content.
 */
export function workbookOf(sheets, { date1904 = false } = {}) {
  const strings = new Map();
  const formats = [0];

  const cellOf = (cell, reference) => {
    const tag = (attribute, xml) => `<c r="${reference}"${attribute}>${xml}</c>`;
    if (cell === null) return '';
    if (typeof cell === 'number') return tag('', `<v>${cell}</v>`);
    if (typeof cell === 'boolean') return tag(' t="b"', `<v>${+cell}</v>`);
    if (cell.format) return tag(` s="${formats.push(cell.format) - 1}"`, `<v>${cell.value}</v>`);
    if (cell.xml) return tag(` t="${cell.type}"`, cell.xml);

    const shared = cell.shared ?? `<t>${escaped(cell)}</t>`;
    if (!strings.has(shared)) strings.set(shared, strings.size);

    return tag(' t="s"', `<v>${strings.get(shared)}</v>`);
  };
  const rowOf = (cells, row) =>
    `<row r="${row + 1}">${cells.map((cell, column) => cellOf(cell, lettersOf(column) + (row + 1))).join('')}</row>`;

  const parts = sheets.map(({ rows, merged = [] }, at) => [
    `xl/worksheets/sheet${at + 1}.xml`,
    `<worksheet ${MAIN}><sheetData>${rows.map(rowOf).join('')}</sheetData>${merged.length > 0 ? `<mergeCells>${merged.map((range) => `<mergeCell ref="${range}"/>`).join('')}</mergeCells>` : ''}</worksheet>`,
  ]);
  const list = sheets.map(
    ({ name, state = 'visible' }, at) =>
      `<sheet name="${escaped(name)}" sheetId="${at + 1}" state="${state}" r:id="rId${at}"/>`,
  );

  const types = [
    ...parts.map(([path]) => [path, 'worksheet']),
    ['xl/sharedStrings.xml', 'sharedStrings'],
    ['xl/styles.xml', 'styles'],
  ].map(
    ([path, type]) => `<Override PartName="/${path}" ContentType="${SPREADSHEET}.${type}+xml"/>`,
  );

  return {
    '[Content_Types].xml': `<Types xmlns="${PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/xl/workbook.xml" ContentType="${SPREADSHEET}.sheet.main+xml"/>${types.join('')}</Types>`,
    '_rels/.rels': relationships([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${OFFICE}"><workbookPr date1904="${+date1904}"/><sheets>${list.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships([
      ...parts.map(([path]) => ['worksheet', path.slice('xl/'.length)]),
      ['sharedStrings', 'sharedStrings.xml'],
      ['styles', 'styles.xml'],
    ]),
    'xl/sharedStrings.xml': `<sst ${MAIN}>${[...strings.keys()].map((xml) => `<si>${xml}</si>`).join('')}</sst>`,
    'xl/styles.xml': stylesOf(formats),
    ...Object.fromEntries(parts),
  };
}

/** A workbook of one sheet. */
export const xlsxOf = (rows) => zipOf(workbookOf([{ name: 'Sheet1', rows }]));
