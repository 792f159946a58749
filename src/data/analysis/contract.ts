/** Computations over whole layers, as the page asks for them. */
import type { Phrase } from '../../language.ts';
import type { Properties } from '../contract.ts';
import type { KernelName } from './kernels.ts';

export interface AnalysisRequest {
  kernel: KernelName;
  /** `fields` are those that the kernel reads. One that the dataset lacks is an error. */
  inputs: { key: string; title: string; fields: string[] }[];
  options: unknown;
  /** How many rows to send back, and the field whose greatest values lead (least, if ascending). */
  preview: { limit: number; orderBy?: string; isAscending?: boolean };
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
  facts: Facts;
  warnings: Phrase[];
}
