/** Weighs the scripts that a page with both elements really fetches. */
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { launch } from '../test/support/browser.js';
import { startSite } from '../test/support/site.js';
import { VIEWPORT } from './page/view.js';

/** The elements start far below the fold. The project needs both readers. */
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8">
<script type="module" src="/dist/kasugai.js"></script>
<div style="height: 1000vh"></div>
<kasugai-map><script type="text/kasc">
base: none
geojson: Districts | /demo/yaizu/data/districts.geojson
csv: Shelters | /demo/yaizu/data/shelters.csv
</script></kasugai-map>
<kasugai-chat></kasugai-chat>`;

/** Gzipped bytes: before the map starts, and until its first view is drawn. */
export async function weighScripts() {
  const site = await startSite({ '/page.html': PAGE });
  const browser = await launch();
  const fetched = () =>
    [...new Set(site.requests.map(({ path }) => path))]
      .filter((path) => path.endsWith('.js'))
      .reduce(
        (sum, path) => sum + gzipSync(readFileSync(new URL(`..${path}`, import.meta.url))).length,
        0,
      );

  try {
    const page = await browser.newPage({ viewport: VIEWPORT });

    await page.goto(`${site.origin}/page.html`, { waitUntil: 'networkidle' });
    const beforeStart = fetched();

    await page.locator('kasugai-map').evaluate(async (map) => {
      map.scrollIntoView();
      await map.ready;
      await map.idle();
    });

    return { beforeStart, untilFirstView: fetched() };
  } finally {
    await browser.close();
    site.close();
  }
}
