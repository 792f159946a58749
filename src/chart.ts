/** A chart as plain JSON: what is drawn, stored with a conversation, and put in a report. */
import * as v from 'valibot';
import { EvidenceSchema, PhraseSchema } from './evidence.ts';

export const CHART_TYPES = ['bar', 'line', 'histogram'] as const;

/** `docs/charts.md` states each of these. */
export const MAX_BARS = 60;
export const MAX_BINS = 40;
export const MAX_SERIES = 6;
export const MAX_POINTS = 400;

/** One for each series. Null is no value, which is not zero. */
const values = v.array(v.nullable(v.number()));

const common = {
  title: v.string(),
  /** The name of the labels, or of what a histogram counts by. */
  x: v.string(),
  /** What the drawing leaves out. */
  notes: v.array(PhraseSchema),
  sources: EvidenceSchema.entries.sources,
  /** The query that finds a bar's features again. Without one, bars cannot be pressed. */
  sql: v.optional(v.string()),
  /** The titles of the layers that the query read. `sources` has those behind a computed one. */
  layers: v.optional(v.array(v.string())),
};

const BarChartSchema = v.object({
  type: v.literal('bar'),
  ...common,
  series: v.array(v.string()),
  /** An empty label is a blank in the data. */
  rows: v.array(v.object({ label: v.string(), values })),
});

const LineChartSchema = v.object({
  type: v.literal('line'),
  ...common,
  series: v.array(v.string()),
  /** What `at` is: a number, milliseconds to be read as UTC, or the row's place among the rows. */
  scale: v.picklist(['number', 'time', 'order']),
  /** In ascending order of `at`. */
  rows: v.array(v.object({ label: v.string(), at: v.number(), values })),
});

/** It holds `from`, and holds `to` only if it is `closed`. */
const range = { from: v.number(), to: v.number(), closed: v.optional(v.boolean()) };

const HistogramSchema = v.object({
  type: v.literal('histogram'),
  ...common,
  /** Equally wide. */
  bins: v.array(v.object({ ...range, count: v.number() })),
});

/** A test of one column of a query's rows. A bar stands for the rows that pass all of its tests. */
export const MatchSchema = v.union([
  v.object({ column: v.string(), label: v.string() }),
  v.object({ column: v.string(), value: v.nullable(v.number()) }),
  v.object({ column: v.string(), ...range }),
]);

export const ChartSchema = v.variant('type', [BarChartSchema, LineChartSchema, HistogramSchema]);

export type Chart = v.InferOutput<typeof ChartSchema>;
export type BarChart = v.InferOutput<typeof BarChartSchema>;
export type LineChart = v.InferOutput<typeof LineChartSchema>;
export type Histogram = v.InferOutput<typeof HistogramSchema>;
export type Bin = Histogram['bins'][number];

export type Match = v.InferOutput<typeof MatchSchema>;
