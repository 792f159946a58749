/** The address search of the Geospatial Information Authority of Japan. It does not rank; we do. */
import * as v from 'valibot';
import type { Address } from '../network.ts';
import { comparable, matchRank, prefectureOf } from './japanese-address.ts';
import { shortlist, type Place, type Vicinity } from './places-ranking.ts';
import { askService } from './places-reply.ts';

const ReplySchema = v.array(
  v.object({
    geometry: v.object({ coordinates: v.looseTuple([v.number(), v.number()]) }),
    properties: v.object({
      title: v.string(),
      addressCode: v.nullish(v.union([v.string(), v.number()]), ''),
      dataSource: v.optional(v.unknown()),
    }),
  }),
);

/** The best matches first; equally good ones by their distance. */
export async function geocode(
  service: Address,
  query: string,
  vicinity: Vicinity,
  signal: AbortSignal,
): Promise<Place[]> {
  const hits = await askService(service, { q: query.normalize('NFKC') }, ReplySchema, { signal });
  const wanted = comparable(query);
  const candidates = hits.flatMap(({ geometry, properties }) => {
    const [longitude, latitude] = geometry.coordinates;
    const title = properties.title.normalize('NFKC');
    const isAddress = !properties.dataSource;
    const match = matchRank(comparable(title), wanted, isAddress);
    if (!match) return [];

    const address = isAddress ? title : prefectureOf(String(properties.addressCode));
    const place: Place = { title, address, latitude, longitude };
    if (match.approximate) place.approximate = true;

    return { ...match, place, distance: vicinity.distanceTo(place) };
  });

  return shortlist(
    candidates.sort((a, b) => a.distance - b.distance),
    vicinity,
  );
}
