/** One contender draws one file, in a fresh browser. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { launch } from '../test/support/browser.js';
import { VIEWPORT } from './page/view.js';
import { inkOf } from './pictures.js';

async function mainHeapBytes(session) {
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');

  return usedSize + backingStorageSize;
}

async function measure(page, { contender, input, url, isFull, timeoutMs, screenshots }) {
  const step = (name, args) =>
    page.evaluate(([name, args]) => window.steps[name](args), [name, args]);
  const session = await page.context().newCDPSession(page);
  const result = {};

  async function picture(color) {
    const screenshot = await page.screenshot({ timeout: timeoutMs });
    const file = `${input.name}-${contender}-${color}.png`;

    if (screenshots) await writeFile(join(screenshots, file), screenshot);

    return inkOf(screenshot, color);
  }

  await step('open', { name: contender, kind: input.kind, outline: input.outline });
  if (isFull) result.emptyFrame = await step('frameTime');
  if (isFull) await step('goHome');

  const heapBefore = await mainHeapBytes(session);
  const loaded = await Promise.race([
    step('load', url),
    setTimeout(timeoutMs, null, { ref: false }),
  ]);
  if (!loaded) return { drawn: timeoutMs, timedOut: true };

  Object.assign(result, { drawn: loaded.ms, longestTask: loaded.longestTask });
  result.picture = await picture('blue');
  result.heap = (await mainHeapBytes(session)) - heapBefore;
  if (!isFull) return result;

  result.restyle = await step('restyle');
  result.restyledPicture = await picture('red');
  result.framesAtRest = await step('framesAtRest');
  result.frame = await step('frameTime');
  if (contender === 'kasugai') result.queries = await step('queries');

  return result;
}

/** With `isFull` it also pans, restyles and rests. Times are in ms, and the heap in bytes. */
export async function runTrial(origin, trial) {
  const browser = await launch();

  try {
    const page = await browser.newPage({ viewport: VIEWPORT, reducedMotion: 'no-preference' });

    page.on('pageerror', (error) => console.error(`${trial.contender}: ${error.message}`));
    await page.goto(`${origin}/bench/page/index.html`);

    return await measure(page, trial);
  } finally {
    await browser.close();
  }
}
