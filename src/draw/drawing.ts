import * as v from 'valibot';

export const KINDS = ['point', 'line', 'polygon', 'text', 'route'] as const;
export const MAX_DRAWINGS = 1_000;
export const MAX_POINTS = 5_000;
/** Of all a map's drawings, which are written into their layer at each change. */
export const MAX_TOTAL_POINTS = 200_000;
export const MAX_NAME_CHARACTERS = 200;

export type Kind = (typeof KINDS)[number];

export const FEWEST_POINTS: Record<Kind, number> = {
  point: 1,
  text: 1,
  line: 2,
  route: 2,
  polygon: 3,
};

const within = (limit: number) => v.pipe(v.number(), v.minValue(-limit), v.maxValue(limit));

export const PointsSchema = v.pipe(
  v.array(v.object({ latitude: within(90), longitude: within(180) })),
  v.minLength(1),
  v.maxLength(MAX_POINTS, `At most ${MAX_POINTS} points`),
);

export const DrawingSchema = v.pipe(
  v.object({
    kind: v.picklist(KINDS),
    /** Of a text, what it says. */
    name: v.string(),
    color: v.pipe(v.string(), v.hexColor()),
    /** A polygon's first point is not repeated. */
    points: PointsSchema,
    created: v.pipe(v.string(), v.isoTimestamp()),
    /** When a model wrote its geometry, if one did. */
    generatedAt: v.optional(v.string()),
    /** Of a route, the `added` of its record in the route store. */
    route: v.optional(v.number()),
  }),
  v.check(({ kind, points }) => points.length >= FEWEST_POINTS[kind]),
);

export type StoredDrawing = v.InferOutput<typeof DrawingSchema>;

export type Drawing = StoredDrawing & { id: string };
