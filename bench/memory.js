/** What a page holds after a collection, array buffers included. */
import { on } from 'node:events';

async function heapBytes(send) {
  await send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await send('Runtime.getHeapUsage');

  return usedSize + backingStorageSize;
}

export const mainHeapBytes = (session) => heapBytes((method) => session.send(method));

/** Playwright has no session for a worker, so its messages pass through the page's. */
async function senderFor(session, targetId) {
  const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
  let id = 0;

  return async (method) => {
    const message = JSON.stringify({ id: ++id, method });
    const replies = on(session, 'Target.receivedMessageFromTarget');

    await session.send('Target.sendMessageToTarget', { sessionId, message });
    for await (const [event] of replies) {
      const reply = JSON.parse(event.message);
      if (event.sessionId !== sessionId || reply.id !== id) continue;
      if (reply.error) throw new Error(`${method}: ${reply.error.message}`);

      return reply.result;
    }
  };
}

/** Of all workers together. Bitmaps and WebAssembly's memory are not counted. */
export async function workerHeapBytes(session) {
  const { targetInfos } = await session.send('Target.getTargets');
  let bytes = 0;

  for (const { targetId } of targetInfos.filter(({ type }) => type === 'worker')) {
    bytes += await heapBytes(await senderFor(session, targetId));
  }

  return bytes;
}
