import assert from 'node:assert/strict';
import { test } from 'node:test';
import { workbookOf, xlsxOf } from '../support/writers/xlsx.js';
import { zipOf } from '../support/writers/zip.js';
import { read } from './reading.js';
import { point, problem } from './support.js';

const readBook = (sheets, options, settings) =>
  read('xlsx', zipOf(workbookOf(sheets, settings)), options);
const sheet = (name, ...rows) => ({ name, rows });
const places = (name) => sheet(name, ['name', 'lat', 'lon'], [name, 2, 1]);

async function valueOf(cell, settings) {
  const { rows } = await readBook(
    [sheet('a', ['value', 'lat', 'lon'], [cell, 2, 1])],
    {},
    settings,
  );

  return rows[0].value;
}

test('reads a sheet as people lay it out, and reports rows by their numbers', async () => {
  const { rows, geometries, warnings, unplaced } = await read(
    'xlsx',
    xlsxOf([
      ['避難所一覧'],
      [],
      [null, '名称', '緯度', '経度'],
      [null, 'A', 35.5, '１３９．７５'],
      [],
      [null, 'B', null, null, 'closed'],
    ]),
  );

  assert.deepEqual(rows[0], { 名称: 'A', 緯度: 35.5, 経度: 139.75, column_5: '' });
  assert.deepEqual(geometries, [point(139.75, 35.5), null]);
  assert.equal(warnings[0], 'Row 1: skipped, being above the header.');
  assert.deepEqual(unplaced, [[6, 'not on the map, because the latitude or longitude is empty']]);
});

test('dates and times become ISO text', async () => {
  for (const [value, format, expected] of [
    [45383, 14, '2024-04-01'],
    [45383, 57, '2024-04-01'],
    [45383, '[$-411]ggge"年"m"月"d"日";@', '2024-04-01'],
    [45383.5625, 'yyyy/m/d h:mm', '2024-04-01T13:30:00'],
    [1, 14, '1900-01-01'],
    [0.375, 20, '09:00'],
    [1.0625, '[h]:mm', '25:30'],
    [12, '0"days"', 12],
    [12, '[Red]0.0\\m', 12],
    [12, '0.00E+00', 12],
    [12, 'General', 12],
  ]) {
    assert.equal(await valueOf({ value, format }), expected, format);
  }
  assert.equal(await valueOf({ value: 43921, format: 14 }, { date1904: true }), '2024-04-01');
});

test('codes keep their zeros and digits, and text loses its furigana', async () => {
  for (const [cell, expected] of [
    ['007', '007'],
    [{ value: 1100, format: '00000' }, '01100'],
    [{ value: 600001, format: '000\\-0000' }, '060-0001'],
    [{ type: 'n', xml: '<v>9007199254740993</v>' }, '9007199254740993'],
    [{ type: 'n', xml: '<v>1.1000000000000001</v>' }, 1.1],
    [{ type: 'n', xml: '<v>1E-7</v>' }, 1e-7],
    [{ shared: '<t>焼津</t><rPh sb="0" eb="2"><t>ヤイヅ</t></rPh>' }, '焼津'],
    [{ shared: '<r><t>a_x000D_\n</t></r><r><rPr><b/></rPr><t>b</t></r>' }, 'a\nb'],
    [{ type: 'inlineStr', xml: '<is><t>a &amp; b</t></is>' }, 'a & b'],
    [{ type: 'str', xml: '<f>A1</f><v>result</v>' }, 'result'],
    [{ type: 'e', xml: '<v>#N/A</v>' }, '#N/A'],
    [true, 'TRUE'],
  ]) {
    assert.equal(await valueOf(cell), expected);
  }
});

test('a formula without a saved result is reported', async () => {
  const cells = [{ type: 'n', xml: '<f>1+1</f><v/>' }, 2, 1];
  const { warnings } = await read('xlsx', xlsxOf([['n', 'lat', 'lon'], cells]));

  assert.match(warnings.join(), /^Row 2: a formula has no saved result/);
});

test('cells that are merged downwards count for each row, in the header too', async () => {
  const table = sheet('a', ['地区', '位置'], [null, '緯度', '経度'], ['東', 2, 1], [null, 4, 3]);
  const { rows } = await readBook([{ ...table, merged: ['A1:A2', 'B1:C1', 'A3:A4'] }]);

  assert.deepEqual(rows, [
    { 地区: '東', 緯度: 2, 経度: 1 },
    { 地区: '東', 緯度: 4, 経度: 3 },
  ]);
});

test('sheets with positions are merged; notes and hidden sheets are named but not read', async () => {
  const sheets = [
    sheet('Notes', ['About']),
    places('Halls'),
    sheet('Empty'),
    places('Parks'),
    { ...places('Old'), state: 'hidden' },
  ];
  const all = await readBook(sheets);

  assert.deepEqual(
    all.rows.map(({ layer }) => layer),
    ['Halls', 'Parks'],
  );
  assert.match(all.warnings.join(), /^Not read: Notes, Old\./);
  assert.deepEqual(
    all.dataset.tables,
    sheets.map(({ name }) => name),
  );
  assert.deepEqual((await readBook(sheets, { table: 'old' })).rows, [
    { name: 'Old', lat: 2, lon: 1 },
  ]);
  await assert.rejects(
    readBook(sheets, { table: 'Notes' }),
    problem('invalidData', /^Notes: .*no latitude/),
  );
});

test('refuses what is not a workbook, and one with too many cells', async () => {
  const wide = { ...workbookOf([places('a')]) };
  wide['xl/worksheets/sheet1.xml'] =
    `<worksheet>${'<row><c r="XFD1"><v>1</v></c></row>'.repeat(2000)}</worksheet>`;

  for (const [content, code, pattern] of [
    ['lat,lon\n1,2\n', 'invalidData', /not an Excel workbook/],
    [zipOf({ 'a.txt': 'x' }), 'invalidData', /not an Excel workbook/],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'invalidData', /old \.xls/],
    [zipOf(wide), 'tooLarge', /20,000,000 cells/],
  ]) {
    await assert.rejects(read('xlsx', content), problem(code, pattern));
  }
});
