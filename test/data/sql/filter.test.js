import assert from 'node:assert/strict';
import { test } from 'node:test';
import { problem } from '../support.js';
import { kept, rows, table } from './support.js';

const shelters = table([
  {
    名称: '東小学校',
    収容人数: 1200,
    '面積（㎡）': 30,
    定員: '1,200',
    階: 3,
    tags: { use: 'a', floors: 12 },
  },
  {
    名称: '西公民館',
    収容人数: 80,
    '面積（㎡）': 5.5,
    定員: '８０',
    階: '不明',
    tags: { use: 'b', floors: 9 },
  },
  { 名称: '', 収容人数: null, 定員: '不明', 階: 10, 'a"b': "it's; --" },
]);

test('a number is compared with the number that a text spells', async () => {
  assert.deepEqual(await kept(shelters, '定員 > 100'), [0]);
  assert.deepEqual(await kept(shelters, '定員 = 収容人数'), [0, 1]);
  assert.deepEqual(await kept(shelters, 'NOT 階 > 5'), [0]);
  assert.deepEqual(await kept(shelters, "階 IN ('不明', '10')"), [1, 2]);
});

test('an empty text is not NULL, and a missing field is', async () => {
  assert.deepEqual(await kept(shelters, "名称 = '' AND tags IS NULL"), [2]);
});

test('what a Japanese keyboard gives is read as meant', async () => {
  assert.deepEqual(await kept(shelters, '収容人数　≧　１００　ＡＮＤ　名称＝’東小学校’'), [0]);
  assert.deepEqual(await kept(shelters, '面積（㎡）< 10'), [1]);
});

test('fold compares without width, case, kana type or spaces', async () => {
  const schools = table([
    { 名称: '第５ ショウガッコウ', open: true },
    { 名称: 'Ｈall', open: false },
    { 名称: null },
  ]);

  assert.deepEqual(await kept(schools, "contains(fold(名称), fold('第5しょう'))"), [0]);
  assert.deepEqual(await kept(schools, "fold(名称) IS DISTINCT FROM fold('hall ')"), [0, 2]);
  assert.deepEqual(await kept(schools, "fold(open) = fold('TRUE')"), [0]);
  assert.deepEqual(await kept(shelters, "contains(fold(tags), '12') AND fold(階) = '3'"), [0]);
});

test('quotes and comment marks inside names and texts stay text', async () => {
  assert.deepEqual(await kept(shelters, `"a""b" = 'it''s; --' -- a note`), [2]);
  assert.deepEqual(await kept(table([{ a: 'x\0y' }, { a: 'x' }]), "a = 'x\0y'"), [0]);
});

test('members of an object can be compared', async () => {
  assert.deepEqual(await kept(shelters, 'tags.floors > 10'), [0]);
  assert.deepEqual(await kept(shelters, "tags->>'use' = 'b'"), [1]);
});

test("a feature's id is fid, unless a field has the name", async () => {
  const dataset = { ...table([{ id: 'x' }, { id: 'y' }]), ids: [7, 8] };

  assert.deepEqual(await kept(dataset, "fid = 8 AND id = 'y'"), [1]);
});

test('a list of 20,000 values and a chain of 5,000 conditions run', async () => {
  const numbers = Array.from({ length: 20_000 }, (_, place) => place + 100);
  const chain = numbers.slice(0, 5_000).map((number) => `収容人数 = ${number}`);

  assert.deepEqual(await kept(shelters, `収容人数 IN (${numbers})`), [0]);
  assert.deepEqual(await kept(shelters, chain.join(' OR ')), [0]);
});

test('a pattern of many wildcards does not take exponential time', async () => {
  assert.deepEqual(
    await kept(table([{ a: 'a'.repeat(500) }]), `a LIKE '${'%a'.repeat(40)}%b'`),
    [],
  );
});

test('a mistake is an error that names it', async () => {
  const mistakes = [
    ['"収容人員" > 1', 'notFound', /No column "収容人員". Did you mean "収容人数"/],
    ['名称 = "東小学校"', 'notFound', /No column "東小学校"/],
    ['名称.a = 1', 'notFound', /No column "名称.a"/],
    ['名称 > 5', 'invalidArguments', /Column "名称" is text/],
    ["収容人数 = '多い'", 'invalidArguments', /"多い" cannot be read as NUMBER/],
    ['定員::INT > 0', 'invalidArguments', /"不明" cannot be read as INT/],
    ["名称 = 'a", 'invalidArguments', /not closed/],
    ['収容人数 >', 'invalidArguments', /ends too early/],
    ['WHERE 収容人数 > 1', 'invalidArguments', /without WHERE/],
    ['1) OR (1', 'invalidArguments', /Syntax error/],
    ['count(*) > 1', 'invalidArguments', /count\(\) works on many rows/],
    ['left(名称)', 'invalidArguments', /left\(\) was given 1 argument, and takes 2/],
    ["regexp_matches(名称, '(')", 'invalidArguments', /not a regular expression/],
    ['lengh(名称) > 1', 'unsupported', /lengh\(\).*Did you mean length/],
    [`${'('.repeat(200)}1${')'.repeat(200)}`, 'tooLarge', /too deeply nested/],
  ];

  for (const [text, code, pattern] of mistakes)
    await assert.rejects(kept(shelters, text), problem(code, pattern), text);
});

test('a form of DuckDB that is lacking is refused by name', async () => {
  const forms = [
    ["SELECT unnest(tags) FROM 'a'", /unnest\(\)/],
    ["SELECT ST_Voronoi(geom) FROM 'a'", /ST_Voronoi\(\)/],
    ["SELECT DISTINCT ON (階) * FROM 'a'", /DISTINCT ON/],
    ["SELECT * FROM 'a' USING SAMPLE 1", /USING SAMPLE/],
    ["SELECT * FROM 'a' ASOF JOIN 'a' b USING (階)", /ASOF/],
    ["PIVOT 'a' ON 階", /PIVOT/],
    ["SELECT len(tags) FROM 'a'", /len\(tags\)/],
    ['SELECT [1, 2]', /\[1, 2\]/],
    ["SELECT 階::UUID FROM 'a'", /UUID/],
    ["SELECT * FROM read_csv('a', header = false)", /header=false/],
    ["SELECT * FROM ST_ReadOSM('a')", /ST_ReadOSM/],
    ["SELECT * FROM 'a' UNION BY NAME SELECT 1", /UNION BY NAME/],
  ];

  for (const [text, pattern] of forms)
    await assert.rejects(rows(text, { a: shelters }), problem('unsupported', pattern), text);
});

test('what SQLite would answer with an arbitrary row is an error', async () => {
  const files = { a: shelters };

  await assert.rejects(
    rows("SELECT 名称, count(*) FROM 'a'", files),
    problem('invalidArguments', /"名称" must be in GROUP BY/),
  );
  await assert.rejects(
    rows("SELECT (SELECT 名称 FROM 'a')", files),
    problem('invalidArguments', /several rows/),
  );
  await assert.rejects(
    rows("SELECT 階 FROM 'a' x, 'a' y", files),
    problem('ambiguous', /x."階", y."階"/),
  );
});
