/** The address search of the Geospatial Information Authority of Japan. It does not rank; we do. */
import * as v from 'valibot';
import type { Position } from '../data/contract.ts';
import { chord } from '../ellipsoid.ts';
import { KasugaiError } from '../errors.ts';
import { request, type Address } from '../network.ts';
import { comparable, matchRank, prefectureOf } from './japanese-address.ts';

export const GSI_GEOCODER = 'https://msearch.gsi.go.jp/address-search/AddressSearch';

const MAX_PLACES = 5;
/** A station has one entry for each of its lines. */
const SAME_PLACE_METERS = 1000;

export interface Place extends Position {
  title: string;
  /** The address; for a named place, its prefecture. */
  address: string;
  /** Only the start of the query matched, so the position is that of a wider area. */
  approximate?: true;
}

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

function rank(hits: v.InferOutput<typeof ReplySchema>, query: string, near: Position): Place[] {
  const wanted = comparable(query);
  const ranked = hits.flatMap(({ geometry, properties }) => {
    const [longitude, latitude] = geometry.coordinates;
    const title = properties.title.normalize('NFKC');
    const isAddress = !properties.dataSource;
    const match = matchRank(comparable(title), wanted, isAddress);
    if (!match) return [];

    const address = isAddress ? title : prefectureOf(String(properties.addressCode));
    const place: Place = { title, address, latitude, longitude };
    if (match.approximate) place.approximate = true;

    return { place, rank: match.rank, distance: chord(place, near) };
  });
  ranked.sort((a, b) => a.rank - b.rank || a.distance - b.distance);

  const places: Place[] = [];
  for (const { place } of ranked) {
    const isRepeat = (kept: Place) =>
      kept.title === place.title && chord(kept, place) < SAME_PLACE_METERS;

    if (!places.some(isRepeat)) places.push(place);
    if (places.length === MAX_PLACES) break;
  }

  return places;
}

/** The best matches first; equally good ones by their distance from `near`. */
export async function geocode(
  service: Address,
  query: string,
  near: Position,
  signal: AbortSignal,
) {
  const url = new URL(service.url);
  url.searchParams.set('q', query.normalize('NFKC'));

  const response = await request({ ...service, url: url.href }, { signal });
  const reply = v.safeParse(v.pipe(v.string(), v.parseJson(), ReplySchema), await response.text());
  if (!reply.success) {
    throw new KasugaiError('invalidData', {
      en: `The address search at ${url.host} answered with something other than a list of places.`,
      ja: `住所検索（${url.host}）から想定外の応答がありました。`,
    });
  }

  return rank(reply.output, query, near);
}
