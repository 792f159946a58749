/** The local search of Yahoo! JAPAN. */
import * as v from 'valibot';
import type { Address } from '../network.ts';
import { byName, type Candidate, type Vicinity } from './places-ranking.ts';
import { askService } from './places-reply.ts';

const NEARBY_KILOMETERS = 20;

const ReplySchema = v.object({
  ResultInfo: v.object({ Count: v.number() }),
  Feature: v.optional(
    v.array(
      v.object({
        Name: v.string(),
        Geometry: v.optional(v.object({ Coordinates: v.string() })),
        Property: v.optional(v.object({ Address: v.optional(v.string()) })),
      }),
    ),
    [],
  ),
});

/** A position limits Yahoo's search and does not bias it, so it is asked both with one and without. */
export async function yahooPlaces(
  service: Address,
  appid: string | undefined,
  query: string,
  { focus }: Vicinity,
  signal: AbortSignal,
): Promise<Candidate[]> {
  const nearby = {
    lat: focus.latitude,
    lon: focus.longitude,
    dist: NEARBY_KILOMETERS,
    sort: 'dist',
  };
  const replies = await Promise.all(
    [nearby, {}].map((where) =>
      askService(service, { appid, query, output: 'json', ...where }, ReplySchema, { signal }),
    ),
  );

  return replies
    .flatMap(({ Feature }) => Feature)
    .flatMap(({ Name: title, Geometry, Property }) => {
      const [longitude = NaN, latitude = NaN] = Geometry?.Coordinates.split(',').map(Number) ?? [];
      const place = { title, address: Property?.Address ?? '', latitude, longitude };

      return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? byName(place, query) : [];
    });
}
