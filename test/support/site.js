import { once } from 'node:events';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.png': 'image/png',
};

/**
 * A loopback web site. `routes` maps a path, or a prefix that ends in `*`, to a body (text, bytes
 * or JSON) or to a Node request handler; it may be changed while the site runs. Other paths come
 * from `folder`: by default the project, so `/dist/` and `/demo/` are there.
 */
export async function startSite(routes = {}, { cors = true, folder = ROOT } = {}) {
  const files = sirv(folder, { dev: true });
  const requests = [];

  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://localhost');
    const path = decodeURIComponent(url.pathname);
    const prefix = Object.keys(routes).find(
      (key) => key.endsWith('*') && path.startsWith(key.slice(0, -1)),
    );
    const route = routes[path] ?? routes[prefix];

    requests.push({
      method: request.method,
      path,
      query: url.searchParams,
      headers: request.headers,
    });
    if (cors) response.setHeader('access-control-allow-origin', '*');
    if (route === undefined) return files(request, response);
    if (typeof route === 'function') return route(request, response);

    const isRaw = typeof route === 'string' || route instanceof Uint8Array;
    response.setHeader(
      'content-type',
      TYPES[extname(path)] ?? (isRaw ? 'text/plain' : 'application/json'),
    );
    response.end(isRaw ? route : JSON.stringify(route));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    routes,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
