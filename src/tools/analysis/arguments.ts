/** Schemas of arguments that the analysis tools share. */
import * as v from 'valibot';
import { conditions, described, text } from '../arguments.ts';

export const optional = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.optional(described(schema, description));

export const where = optional(conditions, 'Only features of "name" that meet all of these');
export const otherWhere = optional(conditions, 'The same for "other"');
export const title = optional(text, 'Title of the new layer');
