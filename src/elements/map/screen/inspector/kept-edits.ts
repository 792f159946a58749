/** A draft outlives the page, in the browser's storage. */
import * as v from 'valibot';
import { read, write } from '../../../../storage.ts';
import type { KeptEdits } from './draft.ts';

const edit = v.optional(v.object({ text: v.string(), base: v.string() }));
const schema = v.fallback(v.object({ edit, discarded: edit }), {});

const keyOf = (projectKey: string) => `draft ${projectKey}`;

export async function keptEdits(projectKey: string): Promise<KeptEdits> {
  return v.parse(schema, await read(keyOf(projectKey)));
}

export function keepEdits(projectKey: string, edits: KeptEdits): void {
  void write(keyOf(projectKey), (edits.edit ?? edits.discarded) && edits);
}
