import assert from 'node:assert/strict';

const PATIENCE_MS = 30_000;

/** Asks again and again, until the answer is yes. */
export async function until(check) {
  const deadline = Date.now() + PATIENCE_MS;

  while (!(await check())) assert.ok(Date.now() < deadline, `never true: ${check}`);
}
