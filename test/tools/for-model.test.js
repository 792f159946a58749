import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { forModel } from '../../src/tools/for-model.ts';
import { Handles } from '../../src/tools/handles.ts';

test('a result of any shape and size reaches the model as valid JSON of at most 8,000 characters', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.integer({ min: 1, max: 3000 }), (value, copies) => {
      const text = forModel(
        { ok: true, rows: Array(copies).fill(value), note: '"'.repeat(copies * 3) },
        new Handles(),
      );

      assert.ok(text.length <= 8000);
      assert.equal(JSON.parse(text).ok, true);
    }),
    { seed: 3, numRuns: 100 },
  );
});

test('however hard a result is cut, it keeps its sources, and no handle of its own can lengthen it', () => {
  const sources = ['A', 'B', 'C', 'D'].map((layer) => ({ layer, source: 'City', updated: '2026' }));
  const wide = Object.fromEntries(Array.from({ length: 24 }, (_, at) => [at, 'x'.repeat(200)]));
  const result = { ok: true, rows: Array(50).fill(wide), sources, handle: 'h'.repeat(9000) };
  const text = forModel(result, new Handles());
  const sent = JSON.parse(text);

  assert.ok(text.length <= 8000);
  assert.deepEqual([sent.rows.length, sent.sources], [2, sources]);
});

test("a host tool's own wide `sources` do not cost it its answer", () => {
  const wide = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [at, 'x'.repeat(200)]));
  const result = { ok: true, answer: 42, sources: Array(10).fill(wide) };

  assert.equal(JSON.parse(forModel(result, new Handles())).answer, 42);
});

test('a row of many fields keeps its last ones, and says how many are left out', () => {
  const fields = Array.from({ length: 200 }, (_, at) => [`field ${at}`, 'x'.repeat(50)]);
  const rows = [{ ...Object.fromEntries(fields), count: 7 }];
  const [row] = JSON.parse(forModel({ ok: true, rows }, new Handles())).rows;

  assert.deepEqual([row['field 0'].length, row['…'], row.count], [50, '151 more', 7]);
});

test('a cut result says so, starts as the whole does, and stays whole under its handle', async () => {
  const handles = new Handles();
  const result = { ok: true, rows: Array.from({ length: 5000 }, (_, id) => ({ id })) };
  const sent = JSON.parse(forModel(result, handles));

  assert.match(sent.cut, /was cut/);
  assert.deepEqual([sent.rows[0], sent.rows.at(-1)], [{ id: 0 }, '… 4950 more']);
  assert.deepEqual(JSON.parse(await handles.get(sent.handle).content.text()), result);
});
