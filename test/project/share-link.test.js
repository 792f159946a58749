import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  isSamePage,
  readLink,
  readShareLink,
  shareBaseOf,
  withView,
  writeShareLink,
} from '../../src/project/share-link.ts';

const PAGE = 'https://city.example.org/map/';
const read = (rest) => readShareLink(new URL(rest, PAGE));

test('a link is written as KASUGAI Canvas writes it', () => {
  const pose = { latitude: 35.24, longitude: 136.97, height: 1500, pitch: -40, heading: 20 };

  assert.equal(
    writeShareLink(new URL(PAGE), { pose, project: '洪水 1' }),
    `${PAGE}?longitude=136.970000&latitude=35.240000&height=1500.0&pitch=-40.00&heading=20.00&project=%E6%B4%AA%E6%B0%B4+1`,
  );
});

test('what is written is read back', () => {
  const steps = (min, max, perUnit) =>
    fc.integer({ min: min * perUnit, max: max * perUnit }).map((count) => count / perUnit);
  const poses = fc.record({
    latitude: steps(-90, 90, 1e6),
    longitude: steps(-180, 180, 1e6),
    height: steps(2, 4e7, 10),
    pitch: steps(-90, 90, 100),
    heading: steps(0, 359, 100),
  });

  fc.assert(
    fc.property(poses, (pose) => {
      assert.deepEqual(read(writeShareLink(new URL(PAGE), { pose })).pose, { ...pose });
    }),
    { seed: 1 },
  );
});

test('the fragment wins key by key, and what is absent has its default', () => {
  assert.deepEqual(read('?latitude=1&longitude=2&heading=380&project=a#latitude=0&project=b'), {
    pose: { latitude: 0, longitude: 2, height: 2000, pitch: -30, heading: 20 },
    project: 'a',
  });
});

test('a link with no position on the earth names no view', () => {
  for (const rest of [
    '',
    '?latitude=35',
    '?latitude=&longitude=138',
    '?latitude=138&longitude=35',
    '?latitude=35&longitude=181',
    '?latitude=35N&longitude=138E',
    '?latitude=35&longitude=138&height=Infinity',
  ]) {
    assert.equal(read(rest), undefined, rest);
  }
});

test("links leave out the page's query and sign-in, and keep the query of the site's own base", () => {
  const page = 'https://me:secret@city.example.org/map/?token=secret#secret';

  assert.equal(shareBaseOf(page).href, PAGE);
  assert.equal(
    shareBaseOf(page, '../view?p=12#top', 'https://me:secret@city.example.org/a/b/c.json').href,
    'https://city.example.org/a/view?p=12',
  );
});

test('a page keeps the parameters that name it, and no others', () => {
  const kept = (query, canonical) => shareBaseOf(PAGE + query, undefined, PAGE, canonical).search;

  assert.equal(kept('?page_id=12&utm_source=mail&email=a@b.jp&latitude=35'), '?page_id=12');
  assert.equal(kept('?id=0123456789abcdef0123456789abcdef&sid=1'), '');
  assert.equal(kept('?kiji=45&user=7', `${PAGE}?kiji=45`), '?kiji=45');
  assert.equal(shareBaseOf(`${PAGE}a.jsp;jsessionid=AB12`).href, `${PAGE}a.jsp`);
});

test('a link may name a project or a file and no camera', () => {
  const link = { project: 'flood', changes: 'abc.1', map: '地図 2' };

  assert.deepEqual(readLink(new URL(writeShareLink(new URL(PAGE), link))), link);
  assert.deepEqual(readLink(new URL('?kasc=a.kasc&latitude=x#top', PAGE)), {
    pose: null,
    kasc: 'a.kasc',
  });
});

test("the view goes into the fragment, and the page's query stays as written", () => {
  const pose = { latitude: 35, longitude: 137, height: 100, pitch: -90, heading: 0 };

  assert.equal(
    withView(new URL(`${PAGE}?q=a%20b#tab=2&kasugai=old.1`), { pose }),
    `${PAGE}?q=a%20b#tab=2&longitude=137.000000&latitude=35.000000&height=100.0&pitch=-90.00&heading=0.00`,
  );
});

test('a page is the same with or without its index file, and on no other host or path', () => {
  const isOurs = (url) => isSamePage(new URL(url, PAGE), new URL(PAGE));

  assert.ok(['index.html?a', '/map#b'].every(isOurs));
  assert.ok(!['other.html', '/', 'https://example.org/map/'].some(isOurs));
});
