/** Measures any contender from outside, in the same way. Import it before the contender. */

/** Browsers report no task shorter than this. */
const SHORTEST_LONG_TASK_MS = 50;
const DRAW_CALLS = ['clear', 'drawArrays', 'drawElements', 'drawArraysInstanced'];

let drawCalls = 0;
let context;

for (const name of DRAW_CALLS) {
  const original = WebGL2RenderingContext.prototype[name];

  WebGL2RenderingContext.prototype[name] = function (...args) {
    drawCalls++;
    context = this;

    return original.apply(this, args);
  };
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** WebGL queues its work. This waits, without blocking the thread, until that is done. */
export async function finishDrawing() {
  const fence = context.fenceSync(context.SYNC_GPU_COMMANDS_COMPLETE, 0);

  context.flush();
  while (context.getSyncParameter(fence, context.SYNC_STATUS) !== context.SIGNALED) await pause(0);
  context.deleteSync(fence);
}

/** How long `work` takes to reach the screen, and the longest main-thread task meanwhile. */
export async function timed(work) {
  const tasks = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));

  await finishDrawing();
  observer.observe({ type: 'longtask' });

  const start = performance.now();
  await work();
  await finishDrawing();
  const ms = performance.now() - start;

  await pause(0);
  tasks.push(...observer.takeRecords());
  observer.disconnect();

  return {
    ms,
    longestTask: Math.max(SHORTEST_LONG_TASK_MS, ...tasks.map((task) => task.duration)),
  };
}

/** How many animation frames drew something while `work` ran. */
export async function framesDuring(work) {
  let frames = 0;
  let seen = drawCalls;
  let request;

  function count() {
    if (drawCalls !== seen) frames++;
    seen = drawCalls;
    request = requestAnimationFrame(count);
  }

  count();
  await work();
  cancelAnimationFrame(request);

  return frames + Number(drawCalls !== seen);
}
