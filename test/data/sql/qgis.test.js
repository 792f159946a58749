import assert from 'node:assert/strict';
import { test } from 'node:test';
import { polygon, ring } from '../support.js';
import { everyRow, signal, sql, table } from './support.js';

const dataset = table([
  { level: 1500, code: '10', name: 'east park', open: true, day: '2020-04-01' },
  { level: 20, code: 'x', name: null, open: false, day: null },
]);

async function valuesOf(expression, of = dataset) {
  const [column] = await sql.evaluate(of, [expression], signal);
  assert.equal(typeof column, 'function', `${expression}: ${column.en}`);

  return everyRow(of, column);
}

async function check(cases) {
  for (const [text, ...values] of cases) assert.deepEqual(await valuesOf(text), values, text);
}

test('a condition gives 1, 0 or null', () =>
  check([
    [' "level"  % 500 != 0', 0, 1],
    ['LEVEL > 100 AND name IS NOT NULL', 1, 0],
    ["name LIKE 'East%'", 0, null],
    ["name ILIKE 'East%'", 1, null],
    ["name ~ 'st p'", 1, null],
    ["name IS NOT 'east park'", 0, 1],
    ["'50%' LIKE '50\\\\%' AND '500' NOT LIKE '50\\\\%'", 1, 1],
    ["open = 'true'", 1, 0],
    ["day < to_date('2021-01-01')", 1, null],
  ]));

test('a text and a number are compared as numbers, and two texts as texts', () =>
  check([
    ['code = 10', 1, 0],
    ['code <> 10', 0, 1],
    ['code NOT IN (10, 11)', 0, 1],
    ["level IN ('20', 'x')", 0, 1],
    ["level > '3'", 1, 1],
    ["code < '9'", 1, 0],
  ]));

test('operators follow QGIS where it differs from DuckDB', () =>
  check([
    ['level / 0', null, null],
    ['-level // 7', -215, -3],
    ['2 ^ 3 ^ 2', 512, 512],
    ["code + ':' + name", '10:east park', 'x:'],
    ['code + 1', 11, null],
    ["code + ':' + level + 'm'", '10:1500m', 'x:20m'],
    ["name || '\\n' || level", 'east park\n1500', null],
    ["(level / 10) || 'm'", '150m', '2m'],
    ["(0.1 + 0.2) || ''", '0.3', '0.3'],
    ["CASE WHEN level > 100 THEN level ELSE 'low' END", 1500, 'low'],
  ]));

test('labels and sizes use the functions of QGIS 1.8 to 4', () =>
  check([
    ["concat(title(name), ' ', format_number(level, 1))", 'East Park 1,500.0', ' 20.0'],
    ["coalesce(upper(name), '-')", 'EAST PARK', '-'],
    ['toint(code) + to_real(level)', 1510, null],
    ['scale_linear(level, 0, 1000, 2, 12)', 12, 2.2],
    ['max(level, 100, NULL)', 1500, 100],
    ['substr(name, -4)', 'park', null],
    ['wordwrap(name, 5)', 'east\npark', null],
    ["regexp_replace(name, '(a)', '[\\\\1]')", 'e[a]st p[a]rk', null],
    ["format('%2/%1', code, level)", '1500/10', '20/x'],
    ["format_date(day, 'yyyy年M月d日')", '2020年4月1日', null],
    ["if(open, color_rgb(255, 0, 0), attribute('code'))", '255,0,0', 'x'],
    ['$id', 1, 2],
    ["try(missing, attribute(@feature, 'level'))", 1500, 20],
  ]));

test('$area is in square metres', async () => {
  const square = table([{ geometry: polygon(ring(138, 0, 139, 1)) }]);

  assert.deepEqual(await valuesOf('geometry_type($geometry) || round($area / 1e6)', square), [
    'Polygon12309',
  ]);
});

test('an expression that cannot be evaluated gives its problem and leaves the others alone', async () => {
  const expressions = [
    '"levle" > 1',
    'level > 100',
    '@map_scale < 5000',
    'level >',
    "name ~ '('",
    'level > 100',
  ];
  const results = await sql.evaluate(dataset, expressions, signal);

  assert.match(results[0].en, /No column "levle"/);
  assert.match(results[2].en, /@map_scale is not supported/);
  assert.match(results[3].en, /ends too early/);
  assert.match(results[4].en, /regular expression/);
  assert.deepEqual([results[1](0), results[5](1)], [1, 0]);
});
