/** Google's Geocoding API, and the text search of its Places API. */
import * as v from 'valibot';
import { KasugaiError } from '../errors.ts';
import type { Language } from '../language.ts';
import type { Address } from '../network.ts';
import { RANK } from './japanese-address.ts';
import { byName, type Candidate, type Place, type Vicinity } from './places-ranking.ts';
import { askService } from './places-reply.ts';

/** Google bills by the fields that are asked for. */
const FIELD_MASK = 'places.displayName,places.formattedAddress,places.location';
const BIAS = { meters: 20_000, degrees: 0.2 };
/** Of an address in Japanese: the country and the postal code. */
const PREAMBLE = /^日本、\s*(〒[\d-]+\s*)?/;

const PlacesSchema = v.object({
  places: v.optional(
    v.array(
      v.object({
        displayName: v.optional(v.object({ text: v.string() })),
        formattedAddress: v.optional(v.string(), ''),
        location: v.optional(v.object({ latitude: v.number(), longitude: v.number() })),
      }),
    ),
    [],
  ),
  error: v.optional(v.never()),
});

const GeocodingSchema = v.object({
  status: v.pipe(v.string(), v.regex(/^[A-Z_]+$/)),
  results: v.optional(
    v.array(
      v.object({
        formatted_address: v.string(),
        geometry: v.object({ location: v.object({ lat: v.number(), lng: v.number() }) }),
        partial_match: v.optional(v.boolean()),
      }),
    ),
    [],
  ),
});

export interface GoogleSearch {
  key: string;
  query: string;
  language: Language;
  vicinity: Vicinity;
  signal: AbortSignal;
}

const plain = (address: string) => address.normalize('NFKC').replace(PREAMBLE, '');

export async function googlePlaces(service: Address, search: GoogleSearch): Promise<Candidate[]> {
  const { key, query, language, vicinity, signal } = search;
  const { latitude, longitude } = vicinity.focus;
  const { places } = await askService(service, {}, PlacesSchema, {
    signal,
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'x-goog-api-key': key,
      'x-goog-fieldmask': FIELD_MASK,
    },
    body: JSON.stringify({
      textQuery: query,
      languageCode: language,
      locationBias: { circle: { center: { latitude, longitude }, radius: BIAS.meters } },
    }),
  });

  return places.flatMap(({ displayName, formattedAddress, location }) => {
    const address = plain(formattedAddress);

    return location
      ? byName({ title: displayName?.text ?? address, address, ...location }, query)
      : [];
  });
}

export async function googleAddresses(
  service: Address,
  { key, query, language, vicinity, signal }: GoogleSearch,
): Promise<Candidate[]> {
  const { latitude, longitude } = vicinity.focus;
  const bounds = [-BIAS.degrees, BIAS.degrees]
    .map((step) => `${Math.max(-90, Math.min(90, latitude + step))},${longitude + step}`)
    .join('|');
  const params = { address: query, language, bounds, key };
  const { status, results } = await askService(service, params, GeocodingSchema, { signal });
  if (status !== 'OK' && status !== 'ZERO_RESULTS') {
    throw new KasugaiError('http', {
      en: `Google's geocoder refused the search (${status}).`,
      ja: `Google の住所検索がエラーを返しました（${status}）。`,
    });
  }

  return results.map(({ formatted_address, geometry: { location }, partial_match }) => {
    const address = plain(formatted_address);
    const place: Place = {
      title: address,
      address,
      latitude: location.lat,
      longitude: location.lng,
    };

    return partial_match
      ? { place: { ...place, approximate: true }, rank: RANK.prefix }
      : { place, rank: RANK.contains };
  });
}
