import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isEmpty, piecesOf } from '../../../src/elements/map/screen/attribute-value.ts';

const linksOf = (field, value) => piecesOf(field, value).flatMap(({ href }) => href ?? []);

test('phone numbers can be called, however they are written', () => {
  for (const written of [
    '(054)626-1139',
    '054-626-1139',
    '054(626)1139',
    '０５４－６２６－１１３９',
    '代表 054-626-1139（内線3）',
  ]) {
    assert.deepEqual(linksOf('備考', written), ['tel:0546261139'], written);
  }
  assert.deepEqual(linksOf('電話番号', '0546261139'), ['tel:0546261139']);
  assert.deepEqual(linksOf('x', '+81 54 626 1139'), ['tel:+81546261139']);
});

test('codes, dates, addresses and fax numbers are not phone numbers', () => {
  for (const [field, value] of [
    ['NO', '0000000001'],
    ['日付', '2022-09-23'],
    ['日付', '09-23-2022'],
    ['住所', '本町2-16-32'],
    ['FAX', '054-626-1139'],
    ['内線電話', '2345'],
  ]) {
    assert.deepEqual(linksOf(field, value), [], value);
  }
});

test('web addresses become links, other schemes stay text, and no text is lost', () => {
  const text = '詳しくは https://example.org/a?b=1。または (https://example.org/b).';

  assert.deepEqual(linksOf('x', text), ['https://example.org/a?b=1', 'https://example.org/b']);
  assert.equal(
    piecesOf('x', text)
      .map((piece) => piece.text)
      .join(''),
    text,
  );
  assert.deepEqual(linksOf('URL', 'javascript:alert(1)'), []);
});

test('zero and false are values; blanks are not', () => {
  assert.deepEqual([0, false, '', '　', null, undefined].map(isEmpty), [
    false,
    false,
    true,
    true,
    true,
    true,
  ]);
});
