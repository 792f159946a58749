/** Geocodes a list of addresses, slowly. A doubtful match is a reason, never a position. */
import { untilAborted } from '../abort.ts';
import type { Geocoded, Position } from '../data/contract.ts';
import type { Address } from '../network.ts';
import { geocode } from './gsi-geocoder.ts';
import { comparable, matchRank } from './japanese-address.ts';
import { Vicinity, type Place } from './places-ranking.ts';

/** GSI asks for a low request rate. */
const PAUSE_MS = 500;
/** Anything else is the middle of a town or a district, which may be kilometres from the place. */
const ENDS_IN_NUMBER = /\d$/;

type Outcome = Geocoded['found'] extends ReadonlyMap<string, infer Value> ? Value : never;

function judge(address: string, [best, second]: Place[]): Outcome {
  if (!best) return { en: 'its address was not found', ja: '住所が見つかりませんでした' };

  const { title, latitude, longitude } = best;
  const wanted = comparable(address);
  const isAddress = title === best.address;
  if (isAddress ? !ENDS_IN_NUMBER.test(comparable(title)) : comparable(title) !== wanted) {
    return {
      en: `its address matched only ${title}`,
      ja: `住所が「${title}」としか一致しませんでした`,
    };
  }

  // Without its town, an address fits many places equally well.
  const fitOf = (place: Place) => matchRank(comparable(place.title), wanted, isAddress)?.rank;
  if (second && fitOf(second) === fitOf(best)) {
    return {
      en: `its address could be ${title} or ${second.title}`,
      ja: `住所の候補が複数あります（${title}、${second.title}）`,
    };
  }

  return { title, latitude, longitude };
}

/** What has been found is remembered, so a run that was stopped goes on where it was. */
export class AddressBatch {
  private readonly known = new Map<string, Outcome>();
  /** Runs take turns, so that together they are as slow as one. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly service: Address) {}

  async find(
    addresses: readonly string[],
    { near, area = '' }: { near: Position; area?: string },
    signal: AbortSignal,
    report: (done: number) => void,
  ): Promise<Geocoded['found']> {
    const inArea = (address: string) => (address.includes(area) ? address : area + address);

    for (const [done, address] of addresses.map(inArea).entries()) {
      report(done);
      if (this.known.has(address)) continue;

      const places = this.turn.then(() =>
        geocode(this.service, address, new Vicinity(near), signal),
      );
      this.turn = Promise.allSettled([places]).then(
        () => new Promise((resolve) => setTimeout(resolve, PAUSE_MS)),
      );
      this.known.set(address, judge(address, await untilAborted(places, signal)));
    }

    return new Map(addresses.map((address) => [address, this.known.get(inArea(address))!]));
  }
}
