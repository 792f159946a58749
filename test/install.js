// Installs the package as its users do, outside the checkout. The git URL installs the last commit.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { launch, newPage } from './support/browser.js';
import { feature, isNear, pixelsOf, ring } from './support/map-page.js';
import { startSite } from './support/site.js';

const DIST = '/node_modules/kasugai-widget/dist';
const MAP = `<kasugai-map><script type="text/kasc">base: none
  geojson: Area | /area.geojson | fill=red | fill_opacity=1</script></kasugai-map>`;

const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--loglevel=error'], {
    cwd,
    encoding: 'utf8',
    shell: process.platform === 'win32',
  });

const SOURCES = {
  'the packed tarball': (folder) =>
    join(folder, npm('.', 'pack', '--pack-destination', folder).trim().split('\n').at(-1)),
  'a git URL': () => `git+${pathToFileURL('.')}`,
};

for (const [name, sourceIn] of Object.entries(SOURCES)) {
  test(`installed from ${name}, it shows the map, by a script tag and through a bundler`, async (t) => {
    const folder = mkdtempSync(join(tmpdir(), 'kasugai-'));
    t.after(() => rmSync(folder, { recursive: true }));

    writeFileSync(join(folder, 'package.json'), '{}');
    npm(folder, 'install', sourceIn(folder));
    await build({
      stdin: {
        contents: `import { setAssetBase } from 'kasugai-widget'; setAssetBase('${DIST}');`,
        resolveDir: folder,
      },
      bundle: true,
      format: 'esm',
      outfile: join(folder, 'app.js'),
    });

    const site = await startSite(
      { '/area.geojson': feature('Polygon', [ring(138, 35, 138.1, 35.1)]) },
      { folder },
    );
    const browser = await launch();
    const page = await newPage(t, browser);
    t.after(() => Promise.all([site.close(), browser.close()]));

    for (const script of [`${DIST}/kasugai.js`, '/app.js']) {
      site.routes['/index.html'] =
        `<!doctype html><script type="module" src="${script}"></script>${MAP}`;
      await page.goto(`${site.origin}/index.html`);
      await page.locator('kasugai-map').evaluate((map) => map.idle());

      const pixels = await pixelsOf(page.locator('kasugai-map'));
      assert.ok(isNear(pixels.at(pixels.width / 2, pixels.height / 2), [255, 0, 0]), script);
    }
  });
}
