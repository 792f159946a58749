/** The analysis worker. It holds nothing between jobs, and can be ended at any time. */
import type { Progress } from '../contract.ts';
import { Shapes, type ShapeArrays } from '../geometry/shapes.ts';
import type { Input, Kernel, Made, MadeFeatures } from './kernel.ts';
import { KERNELS } from './kernels.ts';

export interface SentInput {
  title: string;
  arrays: ShapeArrays;
  kept: Uint8Array | undefined;
  columns: unknown[][];
}

/** Shapes that are those of an input do not travel back: its place stands for them. */
export interface Returned extends Omit<Made, 'features'> {
  features?: Omit<MadeFeatures, 'shapes'> & { shapes: ShapeArrays | number };
}

export interface AnalysisApi {
  run(
    kernel: string,
    inputs: SentInput[],
    options: unknown,
    report: (progress: Progress) => void,
  ): Promise<Returned>;
}

const LOADERS: Record<string, () => Promise<{ run: Kernel<never, object> }>> = KERNELS;

function received({ title, arrays, kept, columns }: SentInput): Input {
  const whole = new Shapes(arrays);

  return {
    title,
    shapes: kept ? whole.only(kept) : whole,
    columns: columns.map((values) => (feature) => values[feature]),
  };
}

export const analysisApi: AnalysisApi = {
  async run(kernel, inputs, options, report) {
    const { run } = await LOADERS[kernel]!();
    const made = await run(inputs.map(received), options as never, report);
    const same = inputs.findIndex(({ arrays }) => arrays === made.features?.shapes);

    return same < 0 ? made : { ...made, features: { ...made.features!, shapes: same } };
  },
};
