import { createHash } from 'node:crypto';
import { cp, readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const FACADE = resolve('src/globe/cesium.ts');
const CREDIT_DISPLAY = resolve('src/globe/credit-display.ts');
const PACKAGE = 'node_modules/cesium';
const RUNTIME_FILES = ['Workers', 'Assets/Textures/NaturalEarthII', 'Assets/Textures/maki'];
const DEBUG_BLOCK = /\/\/>>includeStart\('debug'[\s\S]*?\/\/>>includeEnd\('debug'\);?/g;

/** Drops Cesium's argument checks, as its own release build does, and swaps in our credit display. */
const release = {
  name: 'cesium-release',
  setup(bundler) {
    bundler.onResolve({ filter: /\/CreditDisplay\.js$/ }, () => ({ path: CREDIT_DISPLAY }));
    bundler.onLoad({ filter: /@cesium[\\/].*\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(DEBUG_BLOCK, ''),
    }));
  },
};

/**
 * Bundles what `src/globe/cesium.ts` names into one file, with esbuild: Rollup takes five times as
 * long over Cesium's 1,400 modules. Also copies the files that Cesium loads at run time.
 */
export function cesium() {
  let fileName;

  return {
    name: 'cesium',

    async buildStart() {
      const { outputFiles } = await build({
        entryPoints: [FACADE],
        bundle: true,
        format: 'esm',
        target: 'es2022',
        minify: true,
        legalComments: 'none',
        define: { CESIUM_WORKERS: 'undefined' },
        plugins: [release],
        write: false,
      });
      const source = outputFiles[0].contents;

      fileName = `cesium-${createHash('sha256').update(source).digest('hex').slice(0, 8)}.js`;
      this.emitFile({ type: 'asset', fileName, source });
    },

    resolveId(id, importer) {
      const isFacade = importer && resolve(importer, '..', id) === FACADE;

      return isFacade ? { id: `./${fileName}`, external: true } : null;
    },

    async writeBundle({ dir }) {
      for (const path of RUNTIME_FILES) {
        await cp(`${PACKAGE}/Build/Cesium/${path}`, `${dir}/cesium/${path}`, { recursive: true });
      }
      await cp(`${PACKAGE}/LICENSE.md`, `${dir}/licenses/cesium.md`);
    },
  };
}
