import assert from 'node:assert/strict';
import { test } from 'node:test';
import { citationText, dateText } from '../src/citation.ts';
import { toIsoDate } from '../src/dates.ts';

test('a date reads the same however it is typed, and no more precisely', () => {
  const spellings = {
    '2026-04-01': [
      ...['2026-04-01', '2026/4/1', '2026.4.1', '20260401', '２０２６／４／１'],
      ...['2026年4月1日', '2026 年 4 月 1 日', '令和8年4月1日', 'R8.4.1', 'r8/4/1'],
    ],
    '2019-05-01': ['令和元年5月1日'],
    '2018-03': ['2018-03', '2018年3月', '平成30年3月'],
    2026: ['2026', '2026年'],
    '2026-04-01T09:05': ['2026/4/1 9:05', '2026年4月1日 9時5分'],
    '2026-04-01T09:05+09:00': ['2026-04-01T09:05:30+09:00'],
  };

  for (const [iso, texts] of Object.entries(spellings)) {
    for (const text of texts) assert.equal(toIsoDate(text), iso, text);
  }
});

test('what is no date, or could be two, is refused', () => {
  for (const text of [
    '',
    'today',
    '2026-02-30',
    '2026-13',
    '4/1/2026',
    '26-4-1',
    '2026-4-1 25:00',
  ]) {
    assert.equal(toIsoDate(text), undefined, text);
  }
});

test('a day is the same day in every time zone, and what is unknown is said to be', () => {
  process.env.TZ = 'America/Los_Angeles';

  assert.deepEqual(
    ['2026-04-01', '2026-04', '2026'].map((iso) => [dateText(iso, 'en'), dateText(iso, 'ja')]),
    [
      ['April 1, 2026', '2026年4月1日'],
      ['April 2026', '2026年4月'],
      ['2026', '2026年'],
    ],
  );
  assert.equal(citationText({ source: null, updated: null }, 'en'), 'source unknown, date unknown');
});
