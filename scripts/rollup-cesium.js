import { cp, readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { build, transform } from 'esbuild';

const FACADE = resolve('src/globe/cesium.ts');
const TILESET_FACADE = resolve('src/globe/tileset-cesium.ts');
const CREDIT_DISPLAY = resolve('src/globe/credit-display.ts');
const PACKAGE = 'node_modules/cesium';
const ENGINE = 'node_modules/@cesium/engine';
const RUNTIME_FILES = [
  'Workers',
  'Assets/Textures/NaturalEarthII',
  'Assets/Textures/maki',
  'ThirdParty/draco_decoder.wasm',
  'ThirdParty/basis_transcoder.wasm',
  'ThirdParty/wasm_splats_bg.wasm',
];
const DEBUG_BLOCK = /\/\/>>includeStart\('debug'[\s\S]*?\/\/>>includeEnd\('debug'\);?/g;

/** What Cesium is given for libraries of which the first view needs little or nothing. */
const SLIMMED = {
  meshoptimizer: "export { MeshoptDecoder } from 'meshoptimizer/decoder';",
  '@spz-loader/core':
    "export const loadSpz = async (...all) => (await import('@spz-loader/core')).loadSpz(...all);",
};

/** Cesium's index, cut down to what one file names: esbuild puts all that an index lists in one chunk. */
async function indexFor({ path }) {
  const { code } = await transform(await readFile(path, 'utf8'), { loader: 'ts' });
  const names = new Set(code.match(/\w+/g));
  const lines = (await readFile(`${ENGINE}/index.js`, 'utf8'))
    .split('\n')
    .filter(
      (line) => names.has(/default as (\w+)/.exec(line)?.[1]) && !line.includes('/Deprecated/'),
    );

  return {
    contents: ["export * from '@cesium/core';", ...lines].join('\n'),
    resolveDir: resolve(ENGINE),
  };
}

/** Drops Cesium's argument checks, as its own release build does, and swaps in our credit display. */
const release = {
  name: 'cesium-release',
  setup(bundler) {
    bundler.onResolve({ filter: /\/CreditDisplay\.js$/ }, () => ({ path: CREDIT_DISPLAY }));
    bundler.onResolve(
      { filter: /^(meshoptimizer|@spz-loader\/core)$/, namespace: 'file' },
      ({ path, resolveDir }) => ({ path, namespace: 'slimmed', pluginData: resolveDir }),
    );
    bundler.onLoad({ filter: /./, namespace: 'slimmed' }, ({ path, pluginData }) => ({
      contents: SLIMMED[path],
      resolveDir: pluginData,
    }));
    bundler.onResolve({ filter: /^(cesium|@cesium\/engine)$/ }, ({ importer }) => ({
      path: importer,
      namespace: 'index',
    }));
    bundler.onLoad({ filter: /./, namespace: 'index' }, indexFor);
    bundler.onLoad({ filter: /@cesium[\\/].*\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(DEBUG_BLOCK, ''),
    }));
  },
};

/**
 * Bundles what `src/globe/cesium.ts` names into one file, and what only 3D Tiles need into another,
 * with esbuild: Rollup takes five times as long over Cesium's 1,400 modules. Also copies the files
 * that Cesium loads at run time.
 */
export function cesium() {
  let facade;
  let tilesetFile;

  return {
    name: 'cesium',

    async buildStart() {
      const { outputFiles, metafile } = await build({
        entryPoints: [FACADE, TILESET_FACADE],
        splitting: true,
        outdir: 'dist',
        entryNames: '[name]-[hash]',
        chunkNames: 'cesium-[hash]',
        metafile: true,
        bundle: true,
        format: 'esm',
        target: 'es2022',
        minify: true,
        legalComments: 'none',
        define: { CESIUM_WORKERS: 'undefined' },
        plugins: [release],
        write: false,
      });

      for (const { path, contents, text } of outputFiles) {
        const fileName = basename(path);
        const entry = resolve(metafile.outputs[`dist/${fileName}`].entryPoint ?? '');

        // It only passes on the shared file's names, and as a file would cost a round trip.
        if (entry === FACADE) facade = text;
        else this.emitFile({ type: 'asset', fileName, source: contents });
        if (entry === TILESET_FACADE) tilesetFile = fileName;
      }
    },

    resolveId(id, importer) {
      if (importer === FACADE) return { id, external: true };

      const isTilesets = importer && resolve(importer, '..', id) === TILESET_FACADE;

      return isTilesets ? { id: `./${tilesetFile}`, external: true } : null;
    },

    load: (id) => (id === FACADE ? facade : null),

    async writeBundle({ dir }) {
      for (const path of RUNTIME_FILES) {
        await cp(`${PACKAGE}/Build/Cesium/${path}`, `${dir}/cesium/${path}`, { recursive: true });
      }
      await cp(`${PACKAGE}/LICENSE.md`, `${dir}/licenses/cesium.md`);
    },
  };
}
