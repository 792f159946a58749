/** What an analysis is to the worker that runs it. */
import type { Phrase } from '../../language.ts';
import type { Column } from '../attributes.ts';
import type { Progress } from '../contract.ts';
import type { ShapeArrays, Shapes } from '../geometry/shapes.ts';

/** A layer. Only the features that `shapes.isPlaced` belong to it. */
export interface Input {
  title: string;
  shapes: Shapes;
  /** The fields that the tool asked for, in its order. */
  columns: Column[];
}

/** The features of a new layer. */
export interface MadeFeatures {
  shapes: ShapeArrays;
  /** By input: for each new feature, the one whose attributes it takes, or -1. */
  origins: (Int32Array | undefined)[];
  /** Fields of its own, which follow those that it takes. NaN is no value. */
  columns: [name: string, values: ArrayLike<unknown>][];
}

export interface Made<Facts extends object = object> {
  features?: MadeFeatures;
  /** What the answer needs besides the rows. Small, whatever the size of the inputs. */
  facts: Facts;
  /** What was repaired or left out. */
  warnings: Phrase[];
}

/** It may take long, since its worker can be ended. `report` is cheap enough for an outer loop. */
export type Kernel<Options, Facts extends object> = (
  inputs: Input[],
  options: Options,
  report: (progress: Progress) => void,
) => Made<Facts> | Promise<Made<Facts>>;
