/** Asks a service that answers as GSI's `getelevation.php` does: one place at a time. */
import pMap from 'p-map';
import * as v from 'valibot';
import type { Position } from '../../data/contract.ts';
import type { Address } from '../../network.ts';
import { downloadJson, notTerrain } from './download.ts';
import type { Reading } from './elevation-tiles.ts';

const AT_ONCE = 4;

/** Where there is no data, both are "-----". */
const AnswerSchema = v.object({
  elevation: v.nullable(v.union([v.number(), v.string()])),
  hsrc: v.nullish(v.string()),
});

export function askElevations(
  address: Address,
  places: readonly Position[],
  signal: AbortSignal,
): Promise<(Reading | undefined)[]> {
  async function ask({ latitude, longitude }: Position) {
    const url = new URL(address.url);

    url.searchParams.set('lon', longitude.toFixed(7));
    url.searchParams.set('lat', latitude.toFixed(7));
    url.searchParams.set('outtype', 'JSON');
    const answer = await downloadJson({ ...address, url: url.href }, { signal });
    if (!v.is(AnswerSchema, answer)) throw notTerrain(address.url);

    const elevation = parseFloat(String(answer.elevation));

    return isFinite(elevation) ? { elevation, dataset: answer.hsrc?.slice(0, 40) } : undefined;
  }

  return pMap(places, ask, { concurrency: AT_ONCE, signal });
}
