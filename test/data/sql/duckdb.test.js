import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csv, kept, rows, valueOf } from './support.js';

const files = {
  't.csv': await csv(`名称,区分,人口,面積,コード,big,開設日,flag,lat,lon,備考
東小学校,学校,1200,3.5,01101,9007199254740993,2020/04/01,true,34.86,138.32,Abc
西公民館,公民館,,0,01102,9007199254740992,2019/12/25,false,34.87,138.30,
𠮷野家,店,7,2.25,22212,5,2021/01/05,true,34.88,138.31,a_c 100%
North Park,公園,-15,10,00009,-9223372036854775807,,,34.89,138.33,ÉCOLE
南小学校,学校,300,0.1,22212,,2020/04/01,false,34.85,138.29,abc`),
  'k.csv': await csv('区分,色,順\n学校,赤,1\n公園,緑,2\n病院,白,3'),
};

// Each expected value is DuckDB 1.5's answer.
const VALUES = [
  ['7 / 2', 3.5],
  ['-7 // 2', -3],
  ['7.5 // 2', 3.75],
  ['-7 % 2', -1],
  ['7.5 % 2', 1.5],
  ['1 / 0 > 1e300', true],
  ['1 // 0', null],
  ['2 ^ 3', 8.0],
  ['3 * 0.1 = 0.3', true],
  ['2.5::INT', 3],
  ['2.5::DOUBLE::INT', 2],
  ["'12'::INTEGER + 1", 13],
  ["TRY_CAST('不明' AS DOUBLE)", null],
  ['1.2345::DECIMAL(5, 2)::VARCHAR', '1.23'],
  ["6 / 2 || 'ha'", '3.0ha'],
  ['1e-5::VARCHAR', '1e-05'],
  ["1.50 || '円'", '1.50円'],
  ["(1 < 2) || ''", 'true'],
  ['round(1.25, 1)', 1.3],
  ['round(1250, -2)', 1300],
  ['floor(-1.5)', -2.0],
  ['log(100)', 2.0],
  ['9007199254740992 + 1', '9007199254740993'],
  ['9007199254740993 = 9007199254740992', false],
  ['greatest(1, NULL, 3)', 3],
  ['coalesce(NULL, 2, 3)', 2],
  ['nullif(2, 2)', null],
  ['1 IN (2, NULL)', null],
  ['NULL IS NOT DISTINCT FROM NULL', true],
  ['NOT NULL IS NULL', false],
  ['5 NOT BETWEEN 1 AND 4', true],
  ["CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' END", 'b'],
  ["'a' || NULL", null],
  ["concat('a', NULL, 1)", 'a1'],
  ["concat_ws('-', 'a', NULL, 'b')", 'a-b'],
  ["'Abc' LIKE 'a%'", false],
  ["'École' ILIKE 'éC%'", true],
  ["'𠮷野家' LIKE '_野家'", true],
  ["'a%' LIKE 'a!%' ESCAPE '!'", true],
  ["'a.c' LIKE 'a.c' AND 'abc' NOT LIKE 'a.c'", true],
  ["'b1' GLOB '[!a]?'", true],
  ["'abc' ~ 'b'", false],
  ["regexp_matches('第3小学校', '^\\p{Han}\\d')", true],
  ["regexp_replace('ab ab', '(a)(b)', '\\2\\1$', 'g')", 'ba$ ba$'],
  ["regexp_extract('焼津市本町2丁目', '(\\d+)丁目', 1)", '2'],
  ["length('𠮷野家')", 3],
  ["substr('abcde', 0, 2)", 'a'],
  ["substring('abcde' FROM 2 FOR 2)", 'bc'],
  ["left('abc', -1)", 'ab'],
  ["right('𠮷野家', 3)", '𠮷野家'],
  ["position('野' IN '𠮷野家')", 2],
  ["trim('　a ')", 'a'],
  ["trim(LEADING '0' FROM '0010')", '10'],
  ["lpad('7', 3, '0')", '007'],
  ["split_part('a,b,c', ',', -1)", 'c'],
  ["replace('a.b', '.', '$&')", 'a$&b'],
  ["translate('１２', '１２', '12')", '12'],
  ["printf('%03d:%s', 7, 'a')", '007:a'],
  ["printf('%.1f|%3s|%,d', 2.25, 'あ', 1234567)", '2.2|  あ|1,234,567'],
  ["'it''s'", "it's"],
  ["DATE '2020-01-31' + INTERVAL 1 MONTH", '2020-02-29 00:00:00'],
  ["DATE '2020-03-01' - DATE '2020-02-01'", 29],
  ["'2020/1/2'::DATE + 1", '2020-01-03'],
  ["EXTRACT(year FROM DATE '2020-01-31')", 2020],
  ["date_trunc('week', DATE '2020-04-01')", '2020-03-30 00:00:00'],
  ["date_diff('month', DATE '2020-01-31', DATE '2020-02-01')", 1],
  ["strftime(strptime('2020年4月1日', '%Y年%m月%d日'), '%d/%-m')", '01/4'],
  ['(\'{"a":{"b":[1,"x"]}}\' -> \'a\') ->> \'$.b[1]\'', 'x'],
];

const QUERIES = [
  [
    "SELECT 区分, count(*) n, sum(人口), avg(面積) FROM 't.csv' GROUP BY ALL HAVING n > 1",
    [['学校', 2, 1500, 1.8]],
  ],
  ["SELECT 区分, sum(人口) 人口 FROM 't.csv' GROUP BY 1 HAVING 人口 > 1000", [['学校', 1500]]],
  [
    "SELECT count(DISTINCT 区分), count(人口), count(*) FILTER (WHERE 面積 > 3), median(人口), round(var_pop(人口), 6) FROM 't.csv'",
    [[4, 4, 2, 153.5, 243439.5]],
  ],
  [
    "SELECT string_agg(DISTINCT 区分, '/' ORDER BY 区分), arg_max(名称, 人口), max(開設日) FROM 't.csv'",
    [['公園/公民館/学校/店', '東小学校', '2021-01-05']],
  ],
  [
    "SELECT sum(人口), count(*), string_agg(名称), first(名称) FROM 't.csv' WHERE false",
    [[null, 0, null, null]],
  ],
  ["SELECT 人口 FROM 't.csv' ORDER BY 人口", [[-15], [7], [300], [1200], [null]]],
  ["SELECT 人口 FROM 't.csv' ORDER BY 1 DESC LIMIT 2 OFFSET 3", [[-15], [null]]],
  [
    "SELECT 人口 * 2 AS d, d + 1 FROM 't.csv' WHERE d > 20 ORDER BY d",
    [
      [600, 601],
      [2400, 2401],
    ],
  ],
  [
    "SELECT 名称 FROM 't.csv' QUALIFY row_number() OVER (PARTITION BY 区分 ORDER BY 人口) = 2",
    [['東小学校']],
  ],
  [
    "SELECT lag(順, 1, 0) OVER (ORDER BY 順), sum(順) OVER (ORDER BY 順) FROM 'k.csv'",
    [
      [0, 1],
      [1, 3],
      [2, 6],
    ],
  ],
  [
    "SELECT DISTINCT 区分, 色 FROM 't.csv' FULL JOIN 'k.csv' USING (区分) ORDER BY ALL",
    [
      ['公園', '緑'],
      ['公民館', null],
      ['学校', '赤'],
      ['店', null],
      ['病院', '白'],
    ],
  ],
  [
    "SELECT t.人口, concat_ws('', k.色, '!') FROM 't.csv' LEFT JOIN 'k.csv' ON t.区分 = k.区分 WHERE 人口 < 9 ORDER BY 1",
    [
      [-15, '緑!'],
      [7, '!'],
    ],
  ],
  ["SELECT 色 FROM 'k.csv' k WHERE NOT EXISTS (FROM 't.csv' t WHERE t.区分 = k.区分)", [['白']]],
  [
    "SELECT 名称 FROM 't.csv' WHERE 人口 > (SELECT avg(人口) FROM 't.csv') AND 区分 IN (SELECT 区分 FROM 'k.csv')",
    [['東小学校']],
  ],
  ["SELECT 区分 FROM 't.csv' EXCEPT SELECT 区分 FROM 'k.csv' ORDER BY 1", [['公民館'], ['店']]],
  ["SELECT コード FROM 't.csv' WHERE 人口 > 999 UNION ALL SELECT 1", [['01101'], ['1']]],
  [
    "WITH a AS (SELECT 区分, sum(人口) s FROM 't.csv' GROUP BY 1) SELECT 色, s FROM a JOIN 'k.csv' USING (区分) ORDER BY s",
    [
      ['緑', -15],
      ['赤', 1500],
    ],
  ],
  [
    'WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 5) SELECT sum(n) FROM r',
    [[15]],
  ],
  [
    "FROM (VALUES (1, 'a'), (2, NULL)) v(x, y) SELECT y, x",
    [
      ['a', 1],
      [null, 2],
    ],
  ],
  [
    "SELECT * EXCLUDE (区分) REPLACE (順 * 2 AS 順) FROM read_csv('k.csv', header = true) LIMIT 1",
    [['赤', 2]],
  ],
  ["SELECT count(*) FROM read_csv(['t.csv', 't.csv'])", [[10]]],
];

const FILTERS = [
  ['人口 / 2 = 3.5', [2]],
  ['人口 IS NULL', [1]],
  ['備考 IS NULL', [1]],
  ['NOT 人口 > 100', [2, 3]],
  ['"人口" = \'7\'', [2]],
  ['コード = 1101', [0]],
  ["コード = '01101'", [0]],
  ['コード IN (9, 22212)', [2, 3, 4]],
  ['big = 9007199254740993', [0]],
  ['big < 9007199254740993', [1, 2, 3]],
  ['big % 2 = 1', [0, 2]],
  ["開設日 >= '2020-4-1'", [0, 2, 4]],
  ['year(開設日) = 2019', [1]],
  ["開設日 + 1 = DATE '2020-04-02'", [0, 4]],
  ['flag', [0, 2]],
  ['flag IS NOT TRUE', [1, 3, 4]],
  ['人口 / 面積 > 1000', [4]],
  ['BIG = 5', [2]],
];

test('operators, casts and functions give what DuckDB gives', async () => {
  for (const [text, value] of VALUES) assert.deepEqual(await valueOf(text), value, text);
});

test('queries give the rows that DuckDB gives', async () => {
  for (const [text, expected] of QUERIES) assert.deepEqual(await rows(text, files), expected, text);
});

test('filters on a CSV keep the rows that DuckDB keeps', async () => {
  for (const [text, features] of FILTERS)
    assert.deepEqual(await kept(files['t.csv'], text), features, text);
});
