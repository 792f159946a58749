import { KasugaiError } from '../../errors.ts';
import { HttpError, request, SilenceError, type Address } from '../../network.ts';

/** A terrain file is small, and the camera waits for it. */
const TIMEOUT_MS = 10_000;
const GZIP = 0x1f8b08;
/** An object store refuses what it lacks. */
const ABSENT = [403, 404, 410];

export const isAbsent = (error: unknown) =>
  error instanceof HttpError && ABSENT.includes(error.status);

export const notTerrain = (url: string) =>
  new KasugaiError('invalidData', {
    en: `${new URL(url).host} answered with something other than terrain or heights.`,
    ja: `${new URL(url).host} から、地形や標高ではないデータが返されました。`,
  });

/** Tools write tiles gzipped, and a plain file server sends them on without saying so. */
export async function download(address: Address, init: RequestInit = {}): Promise<ArrayBuffer> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new SilenceError(address.url)), TIMEOUT_MS);
  const signal = AbortSignal.any([silence.signal, ...(init.signal ? [init.signal] : [])]);

  try {
    const bytes = await (await request(address, { ...init, signal })).arrayBuffer();
    if (bytes.byteLength < 4 || new DataView(bytes).getUint32(0) >>> 8 !== GZIP) return bytes;

    const plain = new Response(bytes).body!.pipeThrough(new DecompressionStream('gzip'));

    return await new Response(plain).arrayBuffer();
  } catch (error) {
    signal.throwIfAborted();
    // A browser reports a body that breaks off as a TypeError, whatever the cause.
    throw error instanceof KasugaiError ? error : notTerrain(address.url);
  } finally {
    clearTimeout(timer);
  }
}

export async function downloadJson(address: Address, init?: RequestInit): Promise<unknown> {
  const text = new TextDecoder().decode(await download(address, init));

  try {
    return JSON.parse(text);
  } catch {
    throw notTerrain(address.url);
  }
}
