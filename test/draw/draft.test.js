import assert from 'node:assert/strict';
import { beforeEach, test } from 'node:test';
import { Draft } from '../../src/elements/map/screen/draw/draft.ts';

const at = (longitude, latitude = 0) => ({ latitude, longitude });
const ui = { refresh() {} };

let stored;
beforeEach(() => {
  stored = new Map();
  globalThis.sessionStorage = {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
  };
});

function drawn(mode, points, result) {
  const calls = [];
  const steps = { run: async (_, name, args) => (calls.push(args), result) };
  const draft = new Draft({ mode }, steps, 'city');

  for (const point of points) draft.pointed(ui, mode, { ...point, metersPerPixel: 1 });

  return { draft, calls };
}

test('a half-drawn area is there after a reload, in its own project only', () => {
  drawn('polygon', [at(0), at(1)]);
  const back = new Draft({}, {}, 'city');

  assert.deepEqual([back.kind, back.points], ['polygon', [at(0), at(1)]]);
  assert.deepEqual(new Draft({}, {}, 'town').points, []);

  stored.forEach((_, key) => stored.set(key, '{"kind":"polygon","points":[1]}'));
  assert.deepEqual(new Draft({}, {}, 'city').points, []);
});

test('it is forgotten once it is saved, and not if that fails', async () => {
  await drawn('line', [at(0), at(1)], { ok: false }).draft.finish(ui);
  assert.equal(stored.size, 1);

  await drawn('line', [], { ok: true, drawing: { id: 'a' } }).draft.finish(ui);
  assert.equal(stored.size, 0);
});

test('the first point again makes a route a loop, saved once', () => {
  const loop = [at(0), at(1), at(1, 1), at(0)];
  const { calls } = drawn('route', [...loop, at(0)], { ok: false });

  assert.deepEqual(calls, [{ kind: 'route', points: loop, name: undefined }]);
});
