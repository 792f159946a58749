import { max, pairs, range } from 'd3-array';
import type { Position } from '../data/contract.ts';
import type { Ground } from '../layers/ground.ts';
import type { Stations } from './stations.ts';

/** Stations whose ground is fetched together. The camera also looks this many ahead and behind. */
export const STRETCH = 32;
const SAMPLES_PER_STATION = 4;
/** Metres of rise for each one forward, ahead of ground that is steeper than that. */
const CLIMB = 1;

interface Sampled {
  /** At the station. */
  height: number;
  /** The highest that it may be, halfway to either neighbour. */
  crest: number;
}

/** The ground under a path, fetched a stretch at a time as the flight comes to it. */
export class Profile {
  private readonly asked = new Map<number, Promise<void>>();
  private readonly known = new Map<number, Sampled[]>();

  constructor(
    private readonly stations: Stations,
    private readonly placeAt: (meters: number) => Position,
    private readonly ground: Pick<Ground, 'heights'>,
  ) {}

  /** Fetches what `heightAt` and `floorAt` need near a station. */
  async load(index: number): Promise<void> {
    await Promise.all(
      this.stretchesNear(index).map((stretch) => {
        if (!this.asked.has(stretch)) this.asked.set(stretch, this.sample(stretch));

        return this.asked.get(stretch)!;
      }),
    );
  }

  has(index: number): boolean {
    return this.stretchesNear(index).every((stretch) => this.known.has(stretch));
  }

  heightAt(index: number): number {
    return this.at(index).height;
  }

  /** Whatever is eased between stations at these heights is above the ground all the way. */
  floorAt(index: number): number {
    const fall = this.stations.spacing * CLIMB;

    return max(
      range(1 - STRETCH, STRETCH),
      (away) => this.at(index + away).crest - Math.max(0, Math.abs(away) - 1) * fall,
    )!;
  }

  private at(index: number): Sampled {
    const station = this.stations.onRoute(index);

    return this.known.get(Math.floor(station / STRETCH))![station % STRETCH]!;
  }

  private stretchesNear(index: number): number[] {
    const near = range(index - STRETCH, index + STRETCH + 1);

    return [...new Set(near.map((one) => Math.floor(this.stations.onRoute(one) / STRETCH)))];
  }

  private async sample(stretch: number) {
    const { stations } = this;
    const first = stretch * STRETCH - 0.5;
    const places = range(STRETCH * SAMPLES_PER_STATION + 1).map((sample) =>
      this.placeAt(stations.metersAt(first + sample / SAMPLES_PER_STATION)),
    );
    const spacing = stations.spacing / SAMPLES_PER_STATION;
    const heights = await this.ground.heights(places, { spacing });

    const sampled = range(STRETCH).map((station) => {
      const start = station * SAMPLES_PER_STATION;
      const own = heights.slice(start, start + SAMPLES_PER_STATION + 1);
      // A peak may stand between two samples.
      const unseen = max(pairs(own, (a, b) => Math.abs(a - b)))! / 2;

      return { height: own[SAMPLES_PER_STATION / 2]!, crest: max(own)! + unseen };
    });
    this.known.set(stretch, sampled);
  }
}
