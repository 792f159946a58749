import { readFileSync } from 'node:fs';
import { DESKTOP } from './browser.js';
import { tilesOf } from './map-page.js';

const read = (path) => readFileSync(`demo/${path}`, 'utf8');

/** The demo's own page, with a stand-in model, blank tiles and `geocoder` as the address search. */
export async function openDemo(openMap, t, { provider, model, geocoder, device = DESKTOP }) {
  const map = await openMap(t, {
    body: ' ',
    device,
    routes: {
      '/demo/': (_, response) => {
        const attributes = `provider="${provider}" endpoint="${model.endpoint}" model="test-model"`;

        response.setHeader('content-type', 'text/html');
        response.end(read('index.html').replace('<kasugai-chat', `$& ${attributes}`));
      },
      '/demo/yaizu/city.kasc': read('yaizu/city.kasc').replaceAll(
        'https://cyberjapandata.gsi.go.jp',
        '',
      ),
      '/demo/yaizu/kasugai.json': {
        ...JSON.parse(read('yaizu/kasugai.json')),
        services: { geocoder: '/geo' },
      },
      '/xyz/*': tilesOf([245, 245, 240]),
      '/geo': geocoder,
    },
  });

  await map.page.goto(`${map.site.origin}/demo/`);

  return map;
}
