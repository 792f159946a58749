/** The work of the tools that ask another party's service about places. */
import type { Bbox, Position } from '../data/contract.ts';
import { KasugaiError, problemOf } from '../errors.ts';
import { centerOf } from '../project/camera.ts';
import { projectOf } from '../project/state.ts';
import { googleAddresses, googlePlaces } from '../services/google-places.ts';
import { geocode } from '../services/gsi-geocoder.ts';
import { addressAt } from '../services/gsi-reverse-geocoder.ts';
import { shortlist, Vicinity, type Place } from '../services/places-ranking.ts';
import { CREDITS, usesPlaces, type Provider } from '../services/places.ts';
import { yahooPlaces } from '../services/yahoo-places.ts';
import { placeOf } from './nearest.ts';
import type { ToolContext } from './tool.ts';

/** A layer that is wider, or a view from higher up, does not say which town the map is about. */
const LOCAL = { degrees: 3, height: 300_000 };

function vicinityOf({ store, layers, display }: ToolContext): Vicinity {
  const project = projectOf(store.state);
  const opening = project.presets
    .slice(0, 1)
    .filter(({ pose }) => pose.height <= LOCAL.height)
    .map(({ pose }) => centerOf(pose))
    .map(({ longitude: x, latitude: y }): Bbox => [x, y, x, y]);
  const data = project.layers
    .map((layer) => layers.extent(layer))
    .filter((box) => !!box)
    .filter(
      ([west, south, east, north]) =>
        Math.max(Math.abs(east - west), north - south) <= LOCAL.degrees,
    );

  return new Vicinity(display.center, [...opening, ...data]);
}

async function ask(
  provider: Provider,
  query: string,
  context: ToolContext,
): Promise<{ results: Place[]; warnings?: string[] }> {
  const { places, config, signal } = context;
  const vicinity = vicinityOf(context);

  if (provider === 'gsi')
    return { results: await geocode(places.address('geocoder'), query, vicinity, signal) };
  if (provider === 'yahoo') {
    const found = yahooPlaces(
      places.address('yahoo'),
      places.yahooAppId(),
      query,
      vicinity,
      signal,
    );

    return { results: shortlist(await found, vicinity) };
  }

  const key = config.google!.mapsApiKey;
  const search = { key, query, vicinity, signal, language: context.language() };
  // The geocoder refuses a key that is limited to a site's pages, and Places alone still serves.
  const answers = await Promise.allSettled([
    googlePlaces(places.address('googlePlaces'), search),
    ...(provider === 'google' ? [googleAddresses(places.address('googleGeocoder'), search)] : []),
  ]);
  const found = answers.flatMap((one) => (one.status === 'fulfilled' ? one.value : []));
  const failures = answers.filter((one) => one.status === 'rejected');
  if (failures[0] && found.length === 0) throw failures[0].reason;

  return {
    results: shortlist(found, vicinity),
    ...(failures[0] && { warnings: [problemOf(failures[0].reason).en] }),
  };
}

export async function findPlaces(provider: Provider, query: string, context: ToolContext) {
  const lack = context.places.lackOf(provider);
  if (lack)
    throw new KasugaiError('unavailable', { ...lack, en: `${lack.en} Use provider "gsi".` });

  if (usesPlaces(provider) && context.call.tool !== 'searchPlaces')
    await context.permit('searchPlaces', { query });

  const answer = await ask(provider, query, context);

  context.note({ places: answer.results.map((place) => placeOf(place)) });

  return { ...answer, provider, source: CREDITS[provider] };
}

export async function findAddress(position: Position, { places, signal }: ToolContext) {
  const [service, table] = [places.address('reverseGeocoder'), places.address('municipalities')];
  const found = await addressAt(position, service, table, signal);
  const note = !found
    ? 'There is no address here: it is at sea or outside Japan.'
    : !found.municipality && "The municipality's name could not be read. Do not guess it.";

  return { address: null, ...found, ...(note && { note }), source: CREDITS.gsi };
}
