/** Stand-ins for the place services. Each refuses a request that the real one would. */
import { json } from 'node:stream/consumers';

export const GOOGLE_KEY = 'test-google-key';
export const YAHOO_ID = 'test-yahoo-id';

const queryOf = ({ url }) => new URL(url, 'http://localhost').searchParams;
const answer = (response, body, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
const matching = (places, words) =>
  places.filter(({ title, address }) => (title + address).includes(words));

/** `places`: `{title, address, latitude, longitude}`. Each request's body is added to `bodies`. */
export const googlePlaces =
  (places, bodies = []) =>
  async (request, response) => {
    const { method, headers } = request;
    const refuse = (status, message) =>
      answer(response, { error: { code: status, message } }, status);

    response.setHeader(
      'access-control-allow-headers',
      'content-type, x-goog-api-key, x-goog-fieldmask',
    );
    if (method === 'OPTIONS') return response.end();
    if (method !== 'POST' || headers['content-type'] !== 'application/json') return refuse(404, '');
    if (headers['x-goog-api-key'] !== GOOGLE_KEY)
      return refuse(403, `Key ${headers['x-goog-api-key']} is not valid`);

    const mask = headers['x-goog-fieldmask']?.split(',');
    if (!mask?.every((path) => /^places\.\w+$/.test(path))) return refuse(400, 'Bad field mask');

    const body = await json(request);
    const { textQuery, locationBias } = body;
    bodies.push(body);
    if (!textQuery || locationBias?.circle.radius > 50_000) return refuse(400, 'Invalid argument');

    const found = matching(places, textQuery).map(({ title, address, ...location }) => {
      const all = {
        displayName: { text: title },
        formattedAddress: `日本、〒425-0022 ${address}`,
        location,
      };

      return Object.fromEntries(
        Object.entries(all).filter(([key]) => mask.includes(`places.${key}`)),
      );
    });

    answer(response, found.length > 0 ? { places: found } : {});
  };

/** It reports a refusal under HTTP 200. */
export const googleGeocoder =
  (places, { key = GOOGLE_KEY } = {}) =>
  (request, response) => {
    const query = queryOf(request);
    const fail = (status) =>
      answer(response, { status, results: [], error_message: `Key ${query.get('key')}` });
    if (query.get('key') !== key) return fail('REQUEST_DENIED');
    if (!query.get('address') || !/^([-\d.]+,[-\d.]+\|?){2}$/.test(query.get('bounds')))
      return fail('INVALID_REQUEST');

    const results = places
      .filter(({ address }) => query.get('address').startsWith(address))
      .map(({ address, latitude: lat, longitude: lng }) => ({
        formatted_address: `日本、${address}`,
        geometry: { location: { lat, lng } },
        ...(address !== query.get('address') && { partial_match: true }),
      }));

    answer(response, { status: results.length > 0 ? 'OK' : 'ZERO_RESULTS', results });
  };

/** With a position it finds only what is near; it gives ten results at most, and XML by default. */
export const yahoo = (places) => (request, response) => {
  const query = queryOf(request);
  if (query.get('appid') !== YAHOO_ID)
    return answer(response, { Error: { Message: 'Forbidden' } }, 403);
  if (query.get('output') !== 'json' || query.has('callback')) return response.end('<YDF/>');

  const isNear = ({ latitude, longitude }) =>
    Math.hypot(latitude - query.get('lat'), longitude - query.get('lon')) * 100 < query.get('dist');
  const Feature = matching(places, query.get('query'))
    .filter((place) => !query.has('lat') || isNear(place))
    .slice(0, 10)
    .map(({ title, address, latitude, longitude }) => ({
      Name: title,
      Geometry: { Type: 'point', Coordinates: `${longitude},${latitude}` },
      Property: { Address: address },
    }));

  answer(response, { ResultInfo: { Count: Feature.length }, ...(Feature[0] && { Feature }) });
};

/** A Kasugai server whose proxy reaches only Yahoo's address, and there `route`. */
export const serverProxying = (route) => ({
  '/api/capabilities': { features: ['fetchProxy'] },
  '/api/fetch'(request, response) {
    const url = queryOf(request).get('url');

    if (url.startsWith('https://map.yahooapis.jp/search/local/V1/localSearch?'))
      route({ url }, response);
    else response.writeHead(403).end();
  },
});

/** Land is north of 34°, and Sapporo north of 43°. */
export const reverseGeocoder = {
  '/reverse'(request, response) {
    const latitude = Number(queryOf(request).get('lat'));
    const [muniCd, lv01Nm] = latitude > 43 ? ['01101', '－'] : ['22212', '本町二丁目'];

    answer(
      response,
      latitude > 34 && queryOf(request).has('lon') ? { results: { muniCd, lv01Nm } } : {},
    );
  },
  '/muni.js': `GSI.MUNI_ARRAY["1101"] = '1,北海道,1101,札幌市\u3000中央区';
    GSI.MUNI_ARRAY["22212"] = '22,静岡県,22212,焼津市';`,
};
