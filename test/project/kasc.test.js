import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseLine, printLines } from '../../src/project/kasc.ts';
import { formatLine, withFlag } from '../../src/project/line-edits.ts';
import { findLayer } from '../../src/project/lookup.ts';
import { projectOf, withLine } from '../../src/project/state.ts';
import { Store } from '../../src/project/store.ts';
import { needsSamples, SAMPLES } from '../support/samples.js';

const BASE = 'https://city.example/maps/flood/city.kasc';
const stateOf = (text) => new Store(text, BASE).state;
const read = (text) => projectOf(stateOf(text));
const problems = (text) =>
  read(text).diagnostics.map(({ line, severity, message }) => `${line} ${severity} ${message.en}`);

test('any text prints as it was read', () => {
  const piece = fc.constantFrom(
    'geojson:',
    'cam:',
    'sql:',
    'base:',
    'theme:',
    '|',
    'where=',
    'off',
    '#',
    '/',
    '\r\n',
    '\n',
    '　',
    '避難所',
    '1',
  );

  fc.assert(
    fc.property(fc.array(fc.oneof(piece, fc.string()), { maxLength: 40 }), (pieces) => {
      const state = stateOf(pieces.join(''));

      assert.equal(printLines(state.lines), pieces.join(''));
      assert.ok(projectOf(state).diagnostics.every(({ line }) => line <= state.lines.length));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('real project files parse without an error and print unchanged', needsSamples, () => {
  const names = readdirSync(`${SAMPLES}/kasc`).filter((name) => name.endsWith('.kasc'));
  assert.ok(names.length >= 7);

  for (const name of names) {
    const text = readFileSync(`${SAMPLES}/kasc/${name}`, 'utf8');

    assert.equal(printLines(stateOf(text).lines), text, name);
    assert.deepEqual(
      problems(text).filter((line) => / error /.test(line)),
      [],
      name,
    );
  }
});

test("the demo's projects have no diagnostics", () => {
  for (const path of ['yaizu/city', 'yaizu/city.en', 'kasugai/city', 'kasugai/city.en']) {
    assert.deepEqual(problems(readFileSync(`demo/${path}.kasc`, 'utf8')), [], path);
  }
});

test('flags, options and the attribution are found in any position and letter case', () => {
  const [first, second] = read(
    '\uFEFFGeoJSON : A | OFF | a.geojson | Label = 名称 | | City\r\n　xyz: B | t/{z}/{x}/{y}.png | maxZoom=9 | Survey | attr=Mine',
  ).layers;

  assert.deepEqual(
    [first.on, first.attribution, first.source.style.label],
    [false, 'City', '名称'],
  );
  assert.deepEqual([second.on, second.attribution, second.type], [true, 'Mine', 'tile']);
  assert.deepEqual([second.source.maxZoom, second.source.opacity], [9, 0.8]);
  assert.equal(second.source.url, 'https://city.example/maps/flood/t/{z}/{x}/{y}.png');
});

test('SQL keeps its bars, and the settings after it are still read', () => {
  const query = parseLine("sql: A | SELECT a || b = 1 FROM 'x|y' | attr=City | off");
  const filtered = parseLine("duckdb: A | a.parquet | where=a || b = 'x' | limit=5");

  assert.deepEqual([query.values, query.on], [["SELECT a || b = 1 FROM 'x|y'"], false]);
  assert.deepEqual(Object.fromEntries(filtered.options), { where: "a || b = 'x'", limit: '5' });
});

test('paths resolve against the project, and GitHub pages become raw files', () => {
  const { layers } = read(
    'csv: A | ../DATA/a.csv\nlayer: B | https://github.com/o/r/blob/main/b.json',
  );

  assert.deepEqual(
    layers.map(({ source }) => source.data.origin.from),
    ['https://city.example/maps/DATA/a.csv', 'https://raw.githubusercontent.com/o/r/main/b.json'],
  );
});

test('titles give groups, and a double slash an exclusive one', () => {
  const { layers } = read('layer: a / b\\c | x\nlayer: a//d | x\nlayer: e | x');

  assert.deepEqual(
    layers.map(({ title, group, exclusive }) => [title, group, exclusive]),
    [
      ['c', 'a / b', false],
      ['d', 'a', true],
      ['e', '', false],
    ],
  );
});

test('the basemap is the first without off, a mode wherever it stands, or the pale map', () => {
  const two = 'base: A | /a/{z}/{x}/{y} | off\nbase: B | /b/{z}/{x}/{y}';

  assert.equal(read(two).defaultBasemap, 'inspector-base-1');
  assert.equal(read(`${two}\nbase: x | __hide_globe__`).defaultBasemap, 'transparent');
  assert.equal(read(`base:none\n${two}`).defaultBasemap, 'none');
  assert.equal(read('').defaultBasemap, 'gsi-pale');
});

test('a camera takes short and long keys, and full-width digits', () => {
  const { presets } = read('cam: A | ３５．５ | 137 | height=900 | p=-45\ncam: B | 35 | 137');

  assert.deepEqual(
    presets.map(({ pose }) => Object.values(pose)),
    [
      [35.5, 137, 900, -45, 0],
      [35, 137, 2000, -30, 0],
    ],
  );
});

test("a layer's own options win over default_style, wherever that stands", () => {
  const [plain, own] = read(
    'layer: A | a\nlayer: B | b | fill=blue | size=small\ndefault_style: area | fill=f00 | opacity=0.9',
  ).layers.map(({ source }) => source.style);

  assert.deepEqual(
    [plain.polygon.fill, plain.polygon.fillOpacity, plain.polygon.strokeWidth],
    ['#ff0000', 0.9, 0],
  );
  assert.deepEqual([own.polygon.fill, own.point.size, own.opacity], ['#0000ff', 24, 1]);
});

test('each bad line is reported by number, and the good ones still count', () => {
  const text = [
    '# fine',
    'no colon here',
    'geojsn: A | a',
    'geojson： A | a',
    'geojson: A ｜ a',
    'cam: A | 137 | 35',
    'xyz: T | /tiles.png',
    'geojson: Good | a | opacity=5 | heat=on',
    'background: blurple',
  ].join('\n');
  const expected = [
    /^2 error .*colon/,
    /^3 error "geojsn" is not a line type/,
    /^4 error .*half-width/,
    /^5 error .*half-width "\|"/,
    /^6 error .*latitude first/,
    /^7 error .*\{z\}/,
    /^8 warning opacity=5 is ignored/,
    /^8 warning .*does not apply heat=/,
    /^9 error "blurple"/,
  ];

  assert.equal(problems(text).length, expected.length);
  problems(text).forEach((line, index) => assert.match(line, expected[index]));
  assert.deepEqual(
    read(text).layers.map(({ title }) => title),
    ['Good'],
  );
});

test('slips of the keyboard are understood, or named', () => {
  const { layers } = read('csv: A | a | label＝名称 | ＯＦＦ');
  const found = problems(
    'theme: T | A | Nothing\ncsv: A | a | lable=x | colour=red | table=t\ncsv: B | b ｜ City',
  );

  assert.deepEqual(
    [layers[0].source.style.label, layers[0].on, layers[0].attribution],
    ['名称', false, ''],
  );
  assert.equal(found.length, 4);
  [/^1 warning No layer "Nothing"/, /mean label=/, /mean color=/, /^3 error .*half-width/].forEach(
    (pattern, index) => assert.match(found[index], pattern),
  );
});

test('switching a line keeps its other fields and its ending', () => {
  assert.equal(withFlag('csv: A | a|on| x=1\r', false), 'csv: A | a| x=1 | off\r');
  assert.equal(withFlag('csv: off | a | OFF | x=1', true), 'csv: off | a | x=1');
});

test("a new line takes the file's line ending", () => {
  const state = withLine({ id: 'new', text: 'csv: B | b' })(stateOf('title: A\r\n'));

  assert.equal(printLines(state.lines), 'title: A\r\ncsv: B | b\r\n');
});

test('a value that would print as another line or field is refused', () => {
  for (const [title, target, options] of [
    ['A | evil', 'a'],
    ['A', 'a | off'],
    ['A', 'off'],
    ['A', 'attr=x'],
    ['A\nbase: x', 'a'],
    ['A', 'a', 'x=1\rxyz: B | b'],
  ]) {
    assert.throws(() => formatLine('geojson', title, target, options), /cannot contain/);
  }
});

test('a layer is named by id, full title or last part; a doubtful name is an error', () => {
  const state = stateOf('csv: East/Shelters | a\ncsv: West/Shelters | b\ncsv: ＡＥＤ | c');

  assert.equal(findLayer(state, 'west / shelters').id, 'inspector-layer-1');
  assert.equal(findLayer(state, 'aed').id, 'inspector-layer-2');
  assert.equal(findLayer(state, 'inspector-layer-0').fullTitle, 'East/Shelters');
  assert.throws(() => findLayer(state, 'Shelters'), /"East\/Shelters".*"West\/Shelters"/);
  assert.throws(() => findLayer(stateOf('csv: A/B | a\ncsv: B | b'), 'B'), /more than one/);
  assert.throws(() => findLayer(state, 'Sheltrs'), /Did you mean "Shelters"\?/);
});

test('a line keeps its id when the text is edited around it', () => {
  const store = new Store('csv: A | a\ncsv: B | b', BASE);
  const lines = store.ids.assign(
    ['csv: New | n', 'csv: B | b2', 'csv: Renamed | a'],
    store.state.lines,
  );

  assert.deepEqual(
    lines.map(({ id }) => id.at(-1)),
    ['2', '1', '0'],
  );
});
