import * as v from 'valibot';
import { KasugaiError } from '../errors.ts';
import { request, type Address } from '../network.ts';

/** Asks a search service. No error quotes the query string or the reply, since either may hold a key. */
export async function askService<Reply>(
  service: Address,
  params: Record<string, string | number | undefined>,
  schema: v.GenericSchema<unknown, Reply>,
  init: RequestInit,
): Promise<Reply> {
  const url = new URL(service.url);
  for (const [name, value] of Object.entries(params)) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }

  const response = await request({ ...service, url: url.href }, init);
  const reply = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), await response.text());
  if (reply.success) return reply.output;

  throw new KasugaiError('invalidData', {
    en: `The address search at ${url.host} answered with something other than a list of places.`,
    ja: `住所検索（${url.host}）から想定外の応答がありました。`,
  });
}
