/** The client of a Kasugai server. */
import * as v from 'valibot';
import { SLOW_LOAD_MS } from '../limits.ts';
import { request } from '../network.ts';

const CapabilitiesSchema = v.object({ features: v.array(v.string()) });

/** The URL of the server's proxy. With a server that has none, or is down, files are read directly. */
export async function proxyOf(server: string, base: string): Promise<string | undefined> {
  const endpoint = (name: string) =>
    new URL(`${server.replace(/\/+$/, '')}/api/${name}`, base).href;

  try {
    const response = await request(
      { url: endpoint('capabilities'), credentials: 'same-origin' },
      { signal: AbortSignal.timeout(SLOW_LOAD_MS) },
    );
    const { features } = v.parse(CapabilitiesSchema, await response.json());

    return features.includes('fetchProxy') ? endpoint('fetch') : undefined;
  } catch {
    return undefined;
  }
}
