import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { pack, unpack } from '../../src/project/share-changes.ts';

const filtering = (value) => ({
  version: 1,
  edits: [{ kind: 'option', line: 'a.b.c', title: '避難所', key: 'where', was: '', value }],
});
const packed = (text) => `${deflateSync(text).toString('base64url')}.1`;

test('changes come back as they went in, from text that needs no escaping in a URL', () =>
  fc.assert(
    fc.asyncProperty(fc.string({ unit: 'grapheme' }), async (text) => {
      const overrides = filtering(text.replace(/[\n\r\u2028\u2029]/g, ''));
      const link = await pack(overrides);

      assert.equal(encodeURIComponent(link), link);
      assert.deepEqual(await unpack(link), overrides);
    }),
    { seed: 1, numRuns: 40 },
  ));

test('what a mail program adds after the link does no harm', async () => {
  const overrides = filtering('a = 1');

  assert.deepEqual(await unpack(`${await pack(overrides)}）です。`), overrides);
});

test('a link that is cut anywhere, or has a character changed, is damaged', async () => {
  const link = await pack(filtering(`"種別" = '公園'`));

  for (let end = 0; end < link.length; end++)
    await assert.rejects(unpack(link.slice(0, end)), /damaged or cut short/);
  for (const at of [5, 40, link.length - 6]) {
    const changed = link.slice(0, at) + (link[at] === 'A' ? 'B' : 'A') + link.slice(at + 1);

    await assert.rejects(unpack(changed), /damaged/);
  }
  for (const json of [
    '[]',
    '{"version":1,"edits":[{"kind":"run"}]}',
    JSON.stringify(filtering('a\ncam: b')),
  ])
    await assert.rejects(unpack(packed(json)), /damaged/);
});

test('a later format, a long link and one that inflates past the limit each say so', async () => {
  await assert.rejects(unpack('abc.2'), /later version/);
  await assert.rejects(unpack('a'.repeat(7000)), /too much/);
  await assert.rejects(unpack(packed(' '.repeat(4_000_000))), /too much/);
});

test('changes that a link could not open are not packed', async () => {
  const noise = Array.from({ length: 300 }, (_, n) =>
    createHash('sha256').update(`${n}`).digest('hex'),
  );

  assert.equal(await pack(filtering(noise.join())), undefined);
  assert.equal(await pack(filtering('a'.repeat(300_000))), undefined);
});
