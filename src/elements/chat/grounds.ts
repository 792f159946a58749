/** What an exchange's answer rests on, gathered from its tool calls and not from the model's words. */
import * as v from 'valibot';
import { citationText } from '../../citation.ts';
import { EvidenceSchema, type Evidence, type Place } from '../../evidence.ts';
import type { Language } from '../../language.ts';

const MAX_PLACES = 200;
/** A model may round a position that it passes on. This is about 10 m. */
const SAME_PLACE_DEGREES = 1e-4;
const DECIMALS = 5;

const PositionSchema = v.object({ latitude: v.number(), longitude: v.number() });

export const GroundsSchema = v.object({
  sources: EvidenceSchema.entries.sources,
  /** Those of the latest call first. */
  places: EvidenceSchema.entries.places,
  drawnAs: EvidenceSchema.entries.drawnAs,
  /** Each call's findings, with the place that it asked about. */
  checks: v.array(
    v.object({ about: v.optional(v.string()), findings: EvidenceSchema.entries.findings }),
  ),
});

export type Grounds = v.InferOutput<typeof GroundsSchema>;

export function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** The name that an earlier result gave the position in a call's arguments, else its degrees. */
function subjectOf(args: unknown, places: Place[]): string | undefined {
  if (!v.is(PositionSchema, args)) return undefined;

  const { latitude, longitude } = args;
  const known = places.find(
    (place) =>
      Math.hypot(place.latitude - latitude, place.longitude - longitude) < SAME_PLACE_DEGREES,
  );

  return known?.title ?? `${latitude.toFixed(DECIMALS)}, ${longitude.toFixed(DECIMALS)}`;
}

export function groundsLines({ checks, sources }: Grounds, language: Language): string[] {
  const [colon, heading] = language === 'ja' ? ['：', '出典'] : [': ', 'Source'];
  const findings = checks.flatMap((check) => check.findings);

  return [
    ...findings.map(({ subject, text }) => subject + colon + text[language]),
    ...new Set(sources.map((source) => heading + colon + citationText(source, language))),
  ];
}

export function withEvidence(before: Grounds | undefined, added: Evidence, args: unknown): Grounds {
  const { sources = [], places = [], checks = [] } = before ?? {};
  const about = subjectOf(args, places);
  // A shelter that was found and then shown is described once. Two places may well be alike.
  const told = about
    ? []
    : checks.flatMap((one) => one.findings.map((said) => JSON.stringify(said)));
  const findings = added.findings.filter((finding) => !told.includes(JSON.stringify(finding)));
  const check = findings.length > 0 ? [{ about, findings }] : [];

  return {
    sources: distinct([...sources, ...added.sources]),
    places: distinct([...added.places, ...places]).slice(0, MAX_PLACES),
    drawnAs: added.drawnAs ?? before?.drawnAs,
    checks: distinct([...checks, ...check]),
  };
}
