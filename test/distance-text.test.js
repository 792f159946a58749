import assert from 'node:assert/strict';
import { test } from 'node:test';
import { distanceText } from '../src/distance-text.ts';

const METERS = [0, 12.34, 999.4, 999.6, 1234, 8_227_400];

test('a distance changes its unit where rounding would give four digits of metres', () => {
  assert.deepEqual(
    METERS.map((meters) => distanceText(meters)),
    ['0 m', '12 m', '999 m', '1 km', '1.2 km', '8,227 km'],
  );
});

test('a measured line has one more digit', () => {
  assert.deepEqual(
    METERS.map((meters) => distanceText(meters, { isMeasured: true })),
    ['0 m', '12.3 m', '999 m', '1 km', '1.23 km', '8,227 km'],
  );
});
