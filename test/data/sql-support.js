import { untilAborted } from '../../src/abort.ts';
import { createSql } from '../../src/data/sql/client.ts';
import { createQueryApi } from '../../src/data/sql/engine/api.ts';

/** A query worker that runs on the caller's thread. */
export function workerInProcess(api = createQueryApi()) {
  const life = new AbortController();

  return {
    call: (use) => untilAborted(Promise.resolve(api).then(use), life.signal),
    ended: life.signal,
    stop: () => life.abort(),
  };
}

/** The SQL engine without a worker. */
export function testSql(timeLimitMs) {
  return createSql(workerInProcess, timeLimitMs);
}
