import assert from 'node:assert/strict';
import { toGeoJson } from '../../src/data/dataset.ts';
import { DataFile } from '../../src/data/readers/file.ts';
import { readDataset } from '../../src/data/readers/reader.ts';
import { sourceOf } from './support.js';

/** What a reader makes of text, bytes or a JSON value, without the engine around it. */
export async function read(format, content, options = {}) {
  const file = new DataFile(sourceOf(content).from, new AbortController().signal);
  const dataset = await readDataset(format, file, options);
  const { features } = JSON.parse(await toGeoJson(dataset).text());

  return {
    dataset,
    features,
    rows: features.map(({ properties }) => properties),
    geometries: features.map(({ geometry }) => geometry),
    warnings: dataset.warnings.map(({ en }) => en),
    unplaced: [...(dataset.unplaced?.values() ?? [])].map(({ line, reason }) => [line, reason.en]),
  };
}

/** The default is about a centimetre. */
export function assertNear(actual, expected, tolerance = 1e-7) {
  const isNear = expected.every((value, at) => Math.abs(actual[at] - value) <= tolerance);

  assert.ok(isNear, `${actual} is not near ${expected}`);
}
