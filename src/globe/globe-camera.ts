import type { Bbox, Position } from '../data/contract.ts';
import { chord, degrees, isBehindEarth, toVector, type Point, type Vector } from '../ellipsoid.ts';
import { MAX_HEIGHT, MIN_HEIGHT, type Pose, type Viewport } from '../project/camera.ts';
import { footprintOf, slopePerPixel } from '../project/footprint.ts';
import type { Relief } from '../project/relief.ts';
import { moved, ridgeBetween, type Move } from '../project/shots.ts';
import { Collision } from './camera-collision.ts';
import { poseOf, viewOf } from './camera-pose.ts';
import { Cartesian2, Cartesian3, EasingFunction, type Scene } from './cesium.ts';
import type { FrameLoop } from './frame-loop.ts';

const FLIGHT_SECONDS = { shortest: 0.6, longest: 2.5, perDoubling: 0.3 };
/** A flight over a ridge clears it by this many metres, or this share of the way if that is more. */
const RIDGE_CLEARANCE = { least: 50, share: 0.1 };
const WORLD: Bbox = [-180, -90, 180, 90];

/** Longer for a flight that goes far, measured in the heights of its ends. */
function secondsFor(from: Pose, to: Pose): number {
  const travel = chord(from, to) + Math.abs(from.height - to.height);
  const doublings = Math.log2(1 + travel / Math.max(MIN_HEIGHT, Math.min(from.height, to.height)));
  const { shortest, longest, perDoubling } = FLIGHT_SECONDS;

  return Math.min(longest, shortest + doublings * perDoubling);
}

/** Cesium's camera, in degrees and metres. */
export class GlobeCamera {
  isFlying = false;
  private readonly collision: Collision;

  constructor(
    private readonly scene: Scene,
    private readonly loop: FrameLoop,
    pose: Pose,
    private readonly ground: Relief,
  ) {
    const controller = scene.screenSpaceCameraController;

    controller.minimumZoomDistance = MIN_HEIGHT;
    controller.maximumZoomDistance = MAX_HEIGHT;
    controller.enableLook = false;
    this.collision = new Collision(scene, ground, () => this.isFlying);
    scene.camera.constrainedAxis = Cartesian3.UNIT_Z;
    scene.camera.setView(viewOf(pose));
  }

  get pose(): Pose {
    return poseOf(this.scene);
  }

  /** The part of the earth on screen. */
  get bounds(): Bbox {
    if (!this.ground.isFlat) return footprintOf(this.pose, this.viewport, this.ground);

    const box = this.scene.camera.computeViewRectangle();

    return box
      ? [degrees(box.west), degrees(box.south), degrees(box.east), degrees(box.north)]
      : WORLD;
  }

  /** Whether any of the screen is above the horizon, whatever mountains stand before it. */
  get seesSky(): boolean {
    const { camera, canvas } = this.scene;

    return [0, canvas.clientWidth].some((x) => !camera.pickEllipsoid(new Cartesian2(x, 0)));
  }

  /** Across the screen at a point that it shows. By default its centre, or the ground underneath. */
  metersPerPixel(at?: Point): number {
    const { camera } = this.scene;
    const { pose, viewport } = this;
    const point = at ?? this.groundAt(viewport.width / 2, viewport.height / 2);
    if (!point) {
      return (
        Math.abs(pose.height - this.ground.knownHeight(pose)) /
        Math.max(viewport.width, viewport.height)
      );
    }

    const way = new Cartesian3(...toVector(point, point.height));

    return (
      Cartesian3.dot(Cartesian3.subtract(way, camera.positionWC, way), camera.directionWC) *
      slopePerPixel(viewport)
    );
  }

  /** The ground that is drawn at a point of the canvas, in CSS pixels. */
  groundAt(x: number, y: number): Point | undefined {
    const { scene } = this;
    const pixel = new Cartesian2(x, y);
    if (!scene.canvas.clientWidth || !scene.canvas.clientHeight) return undefined;

    const ray = this.ground.isFlat ? undefined : scene.camera.getPickRay(pixel);
    const drawn = ray && scene.globe.pick(ray, scene);
    const hit = drawn ?? scene.camera.pickEllipsoid(pixel);
    const place = hit && scene.ellipsoid.cartesianToCartographic(hit);

    return (
      place && {
        latitude: degrees(place.latitude),
        longitude: degrees(place.longitude),
        height: drawn ? place.height : 0,
      }
    );
  }

  /**
   * Where a place is, in CSS pixels, on the canvas or off it; by default the ground there. Undefined
   * behind the camera or the earth, but not behind a mountain. Cheap enough for every frame.
   */
  toScreen(place: Position, height = this.ground.knownHeight(place)): Cartesian2 | undefined {
    return this.project(toVector(place, height));
  }

  /** The same, from earth-centred coordinates. */
  project(point: Vector): Cartesian2 | undefined {
    const { x, y, z } = this.scene.camera.positionWC;

    return isBehindEarth(point, [x, y, z])
      ? undefined
      : this.scene.cartesianToCanvasCoordinates(new Cartesian3(...point));
  }

  /** A hand is on the map. */
  grab(): void {
    this.scene.camera.cancelFlight();
    this.collision.setHeld(true);
  }

  move(move: Move, seconds?: number): void {
    const { ground, viewport } = this;
    const { mayDive } = this.collision;

    void this.flyTo(moved(this.pose, move)({ ground, viewport, mayDive }), seconds);
  }

  flyTo(pose: Pose, seconds = secondsFor(this.pose, pose), signal?: AbortSignal): Promise<boolean> {
    const { camera } = this.scene;
    const jumps = this.loop.isHidden || matchMedia('(prefers-reduced-motion: reduce)').matches;

    camera.cancelFlight();
    this.collision.setHeld(false);

    return new Promise((resolve) => {
      const stop = () => camera.cancelFlight();
      const end = (arrived: boolean) => {
        this.isFlying = false;
        signal?.removeEventListener('abort', stop);
        resolve(arrived);
      };

      this.isFlying = true;
      signal?.addEventListener('abort', stop);
      camera.flyTo({
        ...viewOf(pose),
        duration: jumps ? 0 : seconds,
        maximumHeight: this.summitOfFlight(pose),
        easingFunction: EasingFunction.CUBIC_IN_OUT,
        complete: () => end(true),
        cancel: () => end(false),
      });
      this.loop.wake();
    });
  }

  private get viewport(): Viewport {
    const { clientWidth, clientHeight } = this.scene.canvas;

    return { width: clientWidth || 1, height: clientHeight || 1 };
  }

  /** Where a ridge is in the way. Cesium arches a flight only to a height above both of its ends. */
  private summitOfFlight(to: Pose): number | undefined {
    const { pose: from, ground } = this;
    const isBuried = (end: Pose) => end.height < ground.knownHeight(end);
    if (ground.isFlat || isBuried(from) || isBuried(to)) return undefined;

    const ridge = ridgeBetween(from, to, ground);
    const clearance = Math.max(RIDGE_CLEARANCE.least, chord(from, to) * RIDGE_CLEARANCE.share);

    return ridge === undefined
      ? undefined
      : Math.max(ridge + clearance, from.height + 1, to.height + 1);
  }
}
