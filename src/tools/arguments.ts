/** Schemas of arguments that several tools take. */
import * as v from 'valibot';

const MAX_TEXT_LENGTH = 8_000;

export const between = (min: number, max: number) =>
  v.pipe(v.number(), v.minValue(min), v.maxValue(max));

export const wholeNumber = (min: number, max: number) => v.pipe(between(min, max), v.integer());

export const described = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.pipe(schema, v.description<v.InferOutput<Schema>, string>(description));

/** Not blank, and without the spaces around it. */
export const text = v.pipe(
  v.string(),
  v.trim(),
  v.nonEmpty('Must not be empty'),
  v.maxLength(MAX_TEXT_LENGTH),
);

export const conditions = v.array(
  v.strictObject({
    field: v.string(),
    op: v.optional(
      v.picklist(['=', '!=', '<', '<=', '>', '>=', 'contains', 'empty', 'notEmpty']),
      '=',
    ),
    value: v.optional(v.union([v.string(), v.number(), v.boolean()])),
  }),
);

export const latitude = between(-90, 90);
export const longitude = between(-180, 180);
export const layerName = described(text, 'Layer id or title');
