import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sunAt } from '../../src/project/sun.ts';
import { readTime, zoneAt } from '../../src/tools/scene/local-time.ts';
import { problem } from '../data/support.js';

const TOKYO = { latitude: 35.6812, longitude: 139.7671 };
/** Already 5 January in Japan. */
const NOW = new Date('2027-01-04T18:30:00Z');

test('a time is read as people write it, in the zone of the map unless it names one', () => {
  const spellings = {
    '2027-12-22T15:00:00+09:00': [
      '2027-12-22T15:00',
      '2027-12-22 15:00:00',
      '2027/12/22 15:00',
      '2027-12-22T06:00:00Z',
      '2027-12-22T06:00:00.000Z',
      '2027-12-22T01:00-05:00',
      '2027-12-22T15:00:00+0900',
      '2027-12-22 15:00 JST',
      '2027-12-22 06:00 UTC',
      '２０２７年１２月２２日 １５時',
      '2027年12月22日15時00分',
      '2027年12月22日 午後3時',
      '令和9年12月22日 15:00',
      'December 22, 2027 3pm',
      '22 Dec 2027 at 3:00 PM',
    ],
    '2027-12-22T12:00:00+09:00': ['2027-12-22', '2027年12月22日', '20271222'],
    '2027-01-05T15:30:00+09:00': ['15:30', '15:30:00', '3:30 pm', '15時半', '午後3時30分'],
    '2027-01-05T00:10:00+09:00': ['0:10', '2027-01-05 0:10'],
    '2027-01-05T12:00:00+09:00': ['noon', '正午', 'today', '今日'],
    '2027-01-06T09:00:00+09:00': ['tomorrow 9am', '明日の9時', '明日の朝9時'],
    '2027-01-06T17:30:00+09:00': ['明日の夕方5時半'],
    '2027-01-05T20:00:00+09:00': ['夜8時', '今夜8時'],
    '2027-06-21T09:00:00+09:00': ['6月21日 9:00', 'June 21 9:00'],
    '2026-12-22T09:00:00+09:00': ['12月22日 9:00', 'Dec 22 9am'],
    '2027-01-05T03:30:00+09:00': ['now', 'NOW', '現在'],
  };
  const read = (text) => {
    try {
      return readTime(text, 'Asia/Tokyo', NOW);
    } catch (error) {
      return error.code ?? error.problem?.code;
    }
  };

  assert.deepEqual(
    Object.entries(spellings).flatMap(([time, texts]) =>
      texts.filter((text) => read(text) !== time).map((text) => `${text}: ${read(text)}`),
    ),
    [],
  );
});

test('summer time is that of the date, not of today', () => {
  assert.equal(readTime('2027-07-01 15:00', 'Europe/Paris', NOW), '2027-07-01T15:00:00+02:00');
  assert.equal(readTime('15:00', 'America/New_York', NOW), '2027-01-04T15:00:00-05:00');
});

test('what is no time is refused, and nothing of it is guessed', () => {
  const texts = ['soon', '2027-02-30 10:00', '25:61', '2027', '2027-12', '15', '0002-01-01'];

  for (const text of [...texts, '9:00-17:00', '冬至の15時', '夜12時', '9'.repeat(5_000)]) {
    assert.throws(
      () => readTime(text, 'Asia/Tokyo', NOW),
      problem('invalidArguments', /Write it as/),
      text,
    );
  }
});

test("a map of Japan keeps Japan's time on its islands and its seas", () => {
  for (const [latitude, longitude] of [
    [35.68, 139.77],
    [24.45, 122.98],
    [24.29, 153.98],
    [38, 146],
  ]) {
    assert.equal(zoneAt({ latitude, longitude }), 'Asia/Tokyo');
  }
  assert.equal(zoneAt({ latitude: 25.03, longitude: 121.56 }), 'Asia/Taipei');
});

test('the sun stands where the geometry of the solstices and the equinox puts it', () => {
  const TILT = 23.44;
  const expected = [
    ['2027-12-22T11:39+09:00', 90 - TOKYO.latitude - TILT, 180],
    ['2027-06-21T11:42:40+09:00', 90 - TOKYO.latitude + TILT, 180],
    // Six hours before noon, the air lifts it by half a degree.
    ['2027-03-21T05:48+09:00', 0.5, 90],
  ];

  for (const [time, elevation, azimuth] of expected) {
    const sun = sunAt(TOKYO, time);

    assert.ok(Math.abs(sun.elevation - elevation) < 0.15, `${time}: ${sun.elevation}`);
    assert.ok(Math.abs(sun.azimuth - azimuth) < 0.3, `${time}: ${sun.azimuth}`);
  }
});
