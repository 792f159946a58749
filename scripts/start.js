// Serves the demo and dist/ on this machine only, and opens the demo in a browser.
import { once } from 'node:events';
import { createServer } from 'node:http';
import open from 'open';
import sirv from 'sirv';

const DEFAULT_PORT = 8510;
const files = sirv('.', { dev: true, dotfiles: false });

const server = createServer((request, response) => {
  const { pathname } = new URL(request.url, 'http://localhost');

  if (/^\/(demo|dist)\//.test(pathname) && !/%(2f|5c)/i.test(pathname))
    files(Object.assign(request, { url: pathname }), response);
  else response.writeHead(302, { location: '/demo/' }).end();
});

const listen = (port) => once(server.listen(port, '127.0.0.1'), 'listening');
await listen(process.env.PORT ?? DEFAULT_PORT).catch((error) => {
  if (error.code !== 'EADDRINUSE' || process.env.PORT) throw error;

  return listen(0);
});

const url = `http://127.0.0.1:${server.address().port}/demo/`;
console.log(`Kasugai is running at ${url} (Ctrl+C stops it)`);
if (process.stdout.isTTY) await open(url).catch(() => {});
