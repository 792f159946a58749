import { copyFile } from 'node:fs/promises';

const PACKAGE = 'node_modules/@sqlite.org/sqlite-wasm';

/** Puts SQLite's WebAssembly beside the scripts, where each worker that uses it looks for it. */
export function sqlite() {
  return {
    name: 'sqlite',

    async writeBundle({ dir }) {
      await copyFile(`${PACKAGE}/dist/sqlite3.wasm`, `${dir}/sqlite3.wasm`);
    },
  };
}
