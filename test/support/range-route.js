import { createHash } from 'node:crypto';

const digests = new WeakMap();

function etagOf(bytes) {
  if (!digests.has(bytes)) digests.set(bytes, createHash('sha1').update(bytes).digest('hex'));

  return `"${digests.get(bytes)}"`;
}

/**
 * A route of `startSite` that serves `route.bytes` by ranges, and counts what it sends in
 * `route.sent`. `headers` may replace a header, or remove it with null. `before` is called with the
 * number of each request.
 */
export function rangeRoute(bytes, { hasRanges = true, headers = () => ({}), before } = {}) {
  // Now, so that the first answer takes no longer than the others.
  etagOf(bytes);

  function route(request, response) {
    before?.(route.requests, request);
    route.requests++;

    const { length } = route.bytes;
    const [asked, first, last] = (hasRanges && /(\d+)-(\d*)/.exec(request.headers.range)) || [];
    const [start, end] = asked
      ? [Number(first), Math.min(Number(last || length) + 1, length)]
      : [0, length];
    if (asked && start >= length) return response.writeHead(416).end();

    const all = {
      etag: etagOf(route.bytes),
      'content-length': end - start,
      'content-range': asked && `bytes ${start}-${end - 1}/${length}`,
      ...headers(route.bytes),
    };

    response.writeHead(
      asked ? 206 : 200,
      Object.fromEntries(Object.entries(all).filter(([, value]) => value)),
    );
    if (request.method !== 'HEAD') route.sent += end - start;
    response.end(route.bytes.subarray(start, end));
  }

  return Object.assign(route, { bytes, sent: 0, requests: 0 });
}
