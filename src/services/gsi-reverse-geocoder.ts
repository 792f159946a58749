/** GSI's reverse geocoder. It gives a municipality's code, which a table of GSI Maps turns into a name. */
import * as v from 'valibot';
import type { Position } from '../data/contract.ts';
import { request, type Address } from '../network.ts';
import { prefectureOf } from './japanese-address.ts';
import { askService } from './places-reply.ts';

const ReplySchema = v.object({
  results: v.nullish(v.object({ muniCd: v.string(), lv01Nm: v.nullish(v.string(), '') })),
});

/** The table is a script. It is read as text and never run. */
const TABLE_ROW = /'\d+,[^,']*,(\d+),([^']+)'/g;
/** What stands for the town where there is none. */
const NO_TOWN = /^[-－−―]$/;

/** By URL. One that could not be read is asked for again. */
const tables = new Map<string, Map<number, string>>();

async function municipalitiesAt(table: Address, signal: AbortSignal) {
  if (!tables.has(table.url)) {
    const rows = (await (await request(table, { signal })).text()).matchAll(TABLE_ROW);

    tables.set(table.url, new Map([...rows].map(([, code, name]) => [Number(code), name!])));
  }

  return tables.get(table.url);
}

/** Null at sea and abroad. Without the table, the municipality is null and the rest is still given. */
export async function addressAt(
  { latitude, longitude }: Position,
  service: Address,
  table: Address,
  signal: AbortSignal,
) {
  const [{ results }, names] = await Promise.all([
    askService(service, { lat: latitude, lon: longitude }, ReplySchema, { signal }),
    municipalitiesAt(table, signal).catch(() => undefined),
  ]);
  if (!results) return null;

  const prefecture = prefectureOf(results.muniCd);
  const municipality = names?.get(Number(results.muniCd))?.replace(/\s/g, '') ?? null;
  const town = results.lv01Nm.replace(NO_TOWN, '');

  return {
    address: [prefecture, municipality ?? ' … ', town].join('').trim(),
    prefecture,
    municipality,
    municipalityCode: results.muniCd.padStart(5, '0'),
    town,
  };
}
