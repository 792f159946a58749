import { degrees, EQUATORIAL_RADIUS, radians, wrapLongitude } from '../ellipsoid.ts';
import type { Ground } from '../layers/ground.ts';
import { MIN_HEIGHT, type Pose } from '../project/camera.ts';
import { within, type FlySettings } from '../project/fly-settings.ts';
import { Profile, STRETCH } from './profile.ts';
import type { Route } from './route.ts';
import { Stations } from './stations.ts';
import { between, travel, type Track } from './track.ts';

export const metersPerSecond = (speed: number) => speed / 3.6;

const MIN_SPACING = 4;
/** Seconds between stations. The least bounds the terrain that is asked for in a second. */
const STATION_SECONDS = [0.1, 1] as const;
/** Near the ground, stations are at most this far apart, so that corners are not cut by much. */
const LOW_SPACING = 50;
const SPACING_PER_HEIGHT = 1 / 4;
/** A turn takes twice this. */
const TURN_SECONDS = 1.5;
/** At a pitch of 0, the trailing camera would be endlessly far behind. */
const SHALLOWEST_TRAIL = -3;

/** Where the camera is at each metre of a route, for one set of settings and one ground. */
export class Course {
  private readonly stations: Stations;
  private readonly turns: Stations;
  /** Metres by which the camera is behind the route's point. */
  private readonly trail: number;
  /** The route has terrain in its heights, which the map has no longer. */
  private readonly hasLostGround: boolean;
  private readonly underRoute: Profile;
  private readonly underCamera: Profile;

  constructor(
    private readonly route: Route,
    private readonly track: Track,
    private readonly settings: FlySettings,
    ground: Pick<Ground, 'heights' | 'isFlat'>,
  ) {
    const { height, pitch, loop, view } = settings;
    const speed = metersPerSecond(settings.speed);
    const aloft = Math.max(0, height + (route.origin.agl ?? 0));
    const seconds = within((LOW_SPACING + aloft * SPACING_PER_HEIGHT) / speed, STATION_SECONDS);
    const stationsEvery = (meters: number) =>
      new Stations(track.length, Math.max(MIN_SPACING, meters), loop && track.isClosed);
    const slope = Math.tan(radians(-Math.min(pitch, SHALLOWEST_TRAIL)));

    this.stations = stationsEvery(speed * seconds);
    this.turns = stationsEvery(speed * TURN_SECONDS);
    this.trail = view === 'center' ? aloft / slope : 0;
    this.hasLostGround = route.isAbsolute && route.origin.agl !== undefined && ground.isFlat;
    this.underRoute = new Profile(this.stations, (meters) => this.pointAt(meters), ground);
    this.underCamera = this.trail
      ? new Profile(this.stations, (meters) => this.cameraAt(meters), ground)
      : this.underRoute;
  }

  /** Resolves when `poseAt` can answer there. */
  async load(meters: number): Promise<void> {
    const index = this.indexAt(meters);

    await Promise.all([this.underRoute.load(index), this.underCamera.load(index)]);
  }

  /** Asks for the ground that the flight is coming to. */
  loadAhead(meters: number): void {
    const ahead = meters + STRETCH * this.stations.spacing;

    void this.load(meters);
    void this.load(ahead);
    if (this.settings.loop && ahead > this.track.length) void this.load(0);
  }

  has(meters: number): boolean {
    const index = this.indexAt(meters);

    return this.underRoute.has(index) && this.underCamera.has(index);
  }

  /** Undefined until the ground there has been loaded. */
  poseAt(meters: number): Pose | undefined {
    const { stations, settings, trail } = this;
    if (!this.has(meters)) return undefined;

    const height = stations.eased(meters, (station) => this.cameraHeight(station));
    const line = stations.eased(meters, (station) => this.routeHeight(station));
    const drop = height - line + (this.route.origin.agl ?? 0);
    // The earth curves away under a long trail.
    const aim = -degrees(Math.atan2(drop, trail) + trail / EQUATORIAL_RADIUS / 2);

    return { ...this.cameraAt(meters), height, pitch: trail ? aim : settings.pitch };
  }

  private indexAt(meters: number) {
    return Math.round(meters / this.stations.spacing);
  }

  private pointAt(meters: number) {
    const { stations, track } = this;
    const at = (station: number) => track.at(stations.metersAt(station));
    const longitude = stations.eased(meters, (one) => at(one).longitude, { isAngle: true });

    return {
      latitude: stations.eased(meters, (one) => at(one).latitude),
      longitude: wrapLongitude(longitude),
    };
  }

  private cameraAt(meters: number) {
    const { turns, track } = this;
    const at = (station: number) => track.at(turns.metersAt(station));
    // Taken over a length of the line, so that a recorded track's jitter does not shake the view.
    const headingAt = (station: number) => between(at(station - 0.5), at(station + 0.5)).heading;
    const heading = turns.eased(meters, headingAt, { isAngle: true });

    return travel(this.pointAt(meters), heading, -this.trail);
  }

  private routeHeight(station: number) {
    if (this.hasLostGround) return this.route.origin.agl!;

    const { z } = this.track.at(this.stations.metersAt(station));

    return this.route.isAbsolute ? z : z + this.underRoute.heightAt(station);
  }

  private cameraHeight(station: number) {
    const wanted = this.routeHeight(station) + this.settings.height;
    const room = this.route.isAbsolute
      ? this.stations.spacing
      : wanted - this.underRoute.heightAt(station);

    // Where the ground is in the way, it is cleared by half the room that the route has, or its speed needs.
    return Math.max(wanted, this.underCamera.floorAt(station) + Math.max(MIN_HEIGHT, room / 2));
  }
}
