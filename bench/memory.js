/** What a page holds after a collection, array buffers included. */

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

  return (method) =>
    new Promise((resolve, reject) => {
      const message = JSON.stringify({ id: ++id, method });

      session.once('Target.receivedMessageFromTarget', (event) =>
        resolve(JSON.parse(event.message).result),
      );
      session.send('Target.sendMessageToTarget', { sessionId, message }).catch(reject);
    });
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
