/**
 * Counting a town's points takes less time than copying them to another worker, so it is first tried
 * where they are. Painting waits meanwhile and nothing can stop it, so it is given only a moment.
 */
import type { Input, Made } from '../kernel.ts';
import { run, type AggregateOptions } from './aggregate.ts';

const MAX_POINTS = 250_000;
const MAX_AREA_VERTICES = 1_000_000;
const BUDGET_MS = 250;

class OutOfTime extends Error {}

function isSmall([points, areas]: Input[]): boolean {
  const { partTotal, arrays } = points!.shapes;

  return (
    !!areas &&
    arrays.longitudes.length === partTotal &&
    partTotal <= MAX_POINTS &&
    areas.shapes.arrays.longitudes.length <= MAX_AREA_VERTICES
  );
}

/** Undefined: it is a job for the analysis worker. */
export async function atOnce(
  kernel: string,
  inputs: Input[],
  options: unknown,
): Promise<Made | undefined> {
  if (kernel !== 'aggregate' || !isSmall(inputs)) return undefined;

  const deadline = performance.now() + BUDGET_MS;

  try {
    return await run(inputs, options as AggregateOptions, () => {
      if (performance.now() > deadline) throw new OutOfTime();
    });
  } catch (error) {
    if (error instanceof OutOfTime) return undefined;

    throw error;
  }
}
