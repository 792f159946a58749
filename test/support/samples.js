import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Real public files that may not be redistributed, kept outside the project. */
export const SAMPLES = resolve(process.env.KASUGAI_SAMPLES ?? '../shared/samples');

/** Options for a test that reads them. */
export const needsSamples = {
  skip: !existsSync(SAMPLES) && 'no sample files: set KASUGAI_SAMPLES to their folder',
};
