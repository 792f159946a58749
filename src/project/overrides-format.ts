/** Overrides as they are stored and shared. `docs/projects.md` describes each field. */
import * as v from 'valibot';
import { MAX_PROJECT_CHARACTERS } from '../limits.ts';
import { LINE_BREAK, parseLine } from './kasc.ts';
import { SceneSchema } from './scene.ts';

const MAX_OVERRIDES = 50_000;

const oneLine = v.pipe(
  v.string(),
  v.maxLength(MAX_PROJECT_CHARACTERS),
  v.check((text) => !LINE_BREAK.test(text)),
);
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const mark = v.pipe(v.string(), v.regex(/^\w*\.\w*\.\w*$/));
const addedId = v.pipe(v.string(), v.regex(/^[a-z-]+-\d{1,6}$/));

/** One of the site's lines. The title only names it in a report. */
const onLine = { line: mark, title: v.string() };
/** The site's line that it stands before, else the end, and its place among others that do. */
const place = { before: v.optional(mark), rank: count };

export const OverrideSchema = v.variant('kind', [
  v.object({
    kind: v.literal('option'),
    ...onLine,
    key: v.pipe(v.string(), v.regex(/^[a-z_][\w-]*$/)),
    was: oneLine,
    value: oneLine,
  }),
  v.object({ kind: v.literal('query'), ...onLine, was: oneLine, value: oneLine }),
  v.object({ kind: v.literal('flag'), ...onLine, value: v.boolean() }),
  v.object({ kind: v.literal('show'), ...onLine, value: v.boolean() }),
  v.object({ kind: v.literal('text'), ...onLine, value: oneLine }),
  v.object({ kind: v.literal('remove'), ...onLine }),
  v.object({
    kind: v.literal('move'),
    ...onLine,
    ...place,
    wasAfter: v.optional(mark),
    wasBefore: v.optional(mark),
  }),
  v.object({
    kind: v.literal('add'),
    id: addedId,
    value: oneLine,
    ...place,
    shown: v.optional(v.boolean()),
    namesakes: v.optional(count),
  }),
  v.object({
    kind: v.literal('basemap'),
    title: v.string(),
    /** A mark, or the id of a built-in or added one. */
    value: oneLine,
    was: oneLine,
  }),
  v.object({ kind: v.literal('flat') }),
  v.object({
    kind: v.literal('scene'),
    /** One setting. */
    value: v.partial(SceneSchema),
  }),
]);

export const OverridesSchema = v.object({
  version: v.literal(1),
  edits: v.pipe(v.array(OverrideSchema), v.maxLength(MAX_OVERRIDES)),
});

/** One way in which a state differs from the site's file. */
export type Override = v.InferOutput<typeof OverrideSchema>;
export type Overrides = v.InferOutput<typeof OverridesSchema>;
export type OverrideOf<Kind extends Override['kind']> = Extract<Override, { kind: Kind }>;

/** The name of the layer or line that an override is about. Empty if it is about the whole map. */
export function subjectOf(edit: Override): string {
  if (edit.kind === 'add') return parseLine(edit.value)?.title ?? '';

  return 'title' in edit ? edit.title : '';
}
