/** What passes between the data worker and the query worker. */
import type { Geometry } from 'geojson';
import type { Bbox } from '../contract.ts';
import type { ShapeArrays } from '../geometry/shapes.ts';
import type { QueryOptions, TableNames } from './contract.ts';
import type { Packed } from './packed.ts';

/** A dataset, without its values. */
export interface Outline {
  id: number;
  rowCount: number;
  fields: readonly string[];
  /** One that a sheet's coordinate columns imply is not part of `*`. */
  geometry: { name: string; isImplied: boolean } | undefined;
  hasIds: boolean;
  /** Other rows of the file may hold other kinds of value. */
  isPart: boolean;
}

/** A layer as a table. */
export interface LayerOutline extends Outline, TableNames {
  /** 1 for each feature that its filter keeps. */
  kept: Uint8Array | undefined;
}

export type Task =
  | { kind: 'filter' | 'evaluate'; text: string; table: Outline }
  | { kind: 'select'; text: string; files: Map<string, Outline> }
  | ({ kind: 'query'; text: string; layers: LayerOutline[] } & QueryOptions);

export type Job = Task & { view: Bbox | undefined };

/** A field by its place, the features' ids, or whether each has a geometry. */
export type ColumnKey = number | 'id' | 'placed';

/** Something of a dataset that a job uses and the query worker does not hold yet. */
export interface Need {
  id: number;
  key: ColumnKey | 'shapes';
}

export type Supply = { id: number } & (
  { key: ColumnKey; values: Packed } | { key: 'shapes'; shapes: ShapeArrays }
);

/** A field of a dataset, by its place. */
export interface Origin {
  id: number;
  field: number;
}

export interface ResultColumn {
  name: string;
  values: Packed;
  /** The rows are grouped by it. */
  isKey?: boolean;
  /** If set, the values are not copied: each is a geometry's handle, or a row of the origin. */
  refersTo?: 'geometry' | Origin;
}

export interface Rows {
  rowCount: number;
  /** With the rows that were only counted. */
  total: number;
  columns: ResultColumn[];
  /** For each mention of a layer, each row's features: an index, a list with commas, or `SEVERAL`. */
  traces: { layer: number; values: Packed }[];
  /** The geometries of the negative handles. */
  computed: Map<number, Geometry>;
  /** By column, a few of the texts that were taken for NULL. */
  unread: Map<string, Set<string>>;
}

export interface QueryApi {
  /** Fetches SQLite, which takes as long as the network does and so is not timed. */
  load(): Promise<void>;
  loadSpatial(): Promise<void>;
  /** Checks a job. It can run once nothing is missing. */
  plan(job: Job): { needs: Need[]; needsSpatial: boolean };
  supply(supply: Supply): void;
  /** A filter gives the numbers of its features, an expression its value for every feature. */
  run(job: Job, timeLimitMs: number): Rows;
  drop(id: number): void;
}

/** In a trace, in place of a list that was not asked for. */
export const SEVERAL = -1;

/** A feature's geometry goes through SQL as `id * HANDLE_SPAN + feature`. */
export const HANDLE_SPAN = 2 ** 32;

export function featureOfHandle(handle: number): { id: number; feature: number } {
  return { id: Math.floor(handle / HANDLE_SPAN), feature: handle % HANDLE_SPAN };
}
