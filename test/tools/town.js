import { collection, feature, ring } from '../support/map-page.js';

/** A small project for the tool tests. */
export const TOWN = {
  kasc: `# A town
title: Test town
base: Pale | /tiles/pale/{z}/{x}/{y}.png | Survey
base: Aerial photo | /tiles/photo/{z}/{x}/{y}.png
csv: Safety/Shelters | shelters.csv | <a href="https://credit.example">City office</a>
geojson: Safety/Wells | wells.geojson | off
geojson: Depth//Usual | usual.geojson
geojson: Depth//Worst | worst.geojson | off
future: kept | as it is
cam: Town hall | 35 | 138 | h=1500 | p=-40 | d=20
cam: Harbour gate | 35.1 | 138.1
theme: Water | Wells | Depth//Worst
`,
  routes: {
    '/city/shelters.csv': `名称,カナ,緯度,経度,洪水,定員
North school,キタショウガッコウ,35.01,138,○,300
East hall,ヒガシカイカン,35,138.002,,80
South gym,ミナミタイイクカン,34.98,138,○,1200
`,
    '/city/wells.geojson': collection(
      feature('Point', [138.05, 35.05], { name: 'Ｏｌｄ ｗｅｌｌ' }),
    ),
    '/city/usual.geojson': collection(feature('Polygon', [ring(138, 35, 138.01, 35.01)])),
    '/city/worst.geojson': collection(feature('Polygon', [ring(137.9, 34.9, 138.1, 35.1)])),
    '/city/parks.geojson': collection(feature('Point', [138.2, 35.2], { name: 'Green' })),
  },
};

export const A_POINT = feature('Point', [138.3, 35.3], { name: 'Here' });

export async function visibleLayers(map) {
  const { layers } = await map.call('listLayers');

  return layers.filter(({ visible }) => visible).map(({ title }) => title);
}
