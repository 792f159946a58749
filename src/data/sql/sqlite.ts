import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import { KasugaiError, problemOf } from '../../errors.ts';

/** Databases live in memory. The file systems would start workers, and warn where they cannot. */
const CONFIG = {
  disable: {
    vfs: { kvvfs: true, opfs: true, 'opfs-vfs': true, 'opfs-sahpool': true, 'opfs-wl': true },
  },
  // Each failed statement is logged as well as thrown.
  warn: () => undefined,
};

let loading: Promise<Sqlite3Static> | undefined;

async function load(): Promise<Sqlite3Static> {
  const { default: start } = await import('@sqlite.org/sqlite-wasm');

  Object.assign(globalThis, { sqlite3ApiConfig: CONFIG });

  return start();
}

/** SQLite, fetched on first use. Its `sqlite3.wasm` lies beside the scripts. */
export function loadSqlite(): Promise<Sqlite3Static> {
  return (loading ??= load().catch((error: unknown) => {
    const cause = problemOf(error).en;

    loading = undefined;
    throw new KasugaiError('unavailable', {
      en: `The SQL engine did not start (${cause}). Check the connection. A Content Security Policy must allow "script-src 'wasm-unsafe-eval'", and the widget's origin in "connect-src".`,
      ja: `SQL エンジンを起動できません（${cause}）。通信状況を確認してください。Content Security Policy では「script-src 'wasm-unsafe-eval'」と、「connect-src」での配信元の許可が必要です。`,
    });
  }));
}
