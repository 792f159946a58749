/** What an answer rests on. Tools report it, and the screen shows it whatever a model goes on to say. */
import * as v from 'valibot';

export const PhraseSchema = v.object({ en: v.string(), ja: v.string() });

const CitationSchema = v.object({
  layer: v.string(),
  /** Who published it. */
  source: v.nullable(v.string()),
  /** ISO 8601, as precise as it is known: from a year to a moment. */
  updated: v.nullable(v.string()),
  filter: v.optional(v.string()),
  /** Rows that have no position, and so count in no answer about places. */
  unplacedCount: v.optional(v.number()),
  /** It could not be updated. */
  stale: v.optional(v.object({ since: v.string(), error: v.string() })),
});

/** A statement that must reach the user as the data makes it. */
const FindingSchema = v.object({
  subject: v.string(),
  /** It may have several lines. */
  text: PhraseSchema,
  /** `alert`: take note of it. `unknown`: the data cannot say. `plain` never means "safe". */
  tone: v.picklist(['alert', 'plain', 'unknown']),
});

const PlaceSchema = v.object({
  title: v.string(),
  latitude: v.number(),
  longitude: v.number(),
  /** Set if it is a feature: its layer's id, and its index there. */
  name: v.optional(v.string()),
  index: v.optional(v.number()),
  /** Of a shelter: what must be said wherever an answer names it. */
  finding: v.optional(FindingSchema),
});

export const EvidenceSchema = v.object({
  sources: v.array(CitationSchema),
  places: v.array(PlaceSchema),
  findings: v.array(FindingSchema),
  /** The title of the layer that the result was drawn as. */
  drawnAs: v.optional(v.string()),
});

export type Citation = v.InferOutput<typeof CitationSchema>;
export type Place = v.InferOutput<typeof PlaceSchema>;
export type Finding = v.InferOutput<typeof FindingSchema>;
export type Evidence = v.InferOutput<typeof EvidenceSchema>;
