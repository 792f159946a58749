/** Computations over whole layers, as the page asks for them. */
import type { Phrase } from '../../language.ts';
import type { Condition, Properties } from '../contract.ts';
import type { KernelName } from './kernels.ts';

/** What a kernel is to be given of a layer. A field that the dataset lacks is an error. */
export interface Extract {
  fields?: string[];
  /** Only the features that meet all of these take part. */
  where?: Condition[];
  /** The features' titles follow the fields, as one more column. */
  titles?: { label?: string };
}

export interface AnalysisRequest {
  kernel: KernelName;
  inputs: ({ key: string; title: string } & Extract)[];
  options: unknown;
  /** How many rows to send back, and the field whose greatest values lead (least, if ascending). */
  preview: { limit: number; orderBy?: string; isAscending?: boolean };
  /** Only the rows are wanted, and no layer. */
  isUndrawn?: boolean;
}

/** Features that a computation has made. They stay in `data`, which a layer can be read from. */
export interface Computed {
  data: Blob;
  rowCount: number;
  fields: string[];
  preview: { index: number; properties: Properties }[];
}

export interface Analysis<Facts = object> {
  computed?: Computed;
  /** In place of `computed`, for an undrawn request. */
  rows?: Properties[];
  facts: Facts;
  warnings: Phrase[];
}
