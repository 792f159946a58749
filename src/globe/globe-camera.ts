import type { Bbox, Position } from '../data/contract.ts';
import {
  chord,
  degrees,
  isBehindEarth,
  radians,
  toVector,
  type Point,
  type Vector,
} from '../ellipsoid.ts';
import { FLAT, MAX_HEIGHT, MIN_HEIGHT, type Pose, type Relief } from '../project/camera.ts';
import { Cartesian2, Cartesian3, EasingFunction, type Scene } from './cesium.ts';
import type { FrameLoop } from './frame-loop.ts';

const FLIGHT_SECONDS = { shortest: 0.6, longest: 2.5, perDoubling: 0.3 };
const ANGLE_PRECISION = 1e6;
const WORLD: Bbox = [-180, -90, 180, 90];

const angle = (value: number) => Math.round(degrees(value) * ANGLE_PRECISION) / ANGLE_PRECISION;

function viewOf({ latitude, longitude, height, pitch, heading }: Pose) {
  return {
    destination: Cartesian3.fromDegrees(longitude, latitude, height),
    orientation: { heading: radians(heading), pitch: radians(pitch), roll: 0 },
  };
}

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

  constructor(
    private readonly scene: Scene,
    private readonly loop: FrameLoop,
    pose: Pose,
    private readonly ground: Relief = FLAT,
  ) {
    const controller = scene.screenSpaceCameraController;

    controller.minimumZoomDistance = MIN_HEIGHT;
    controller.maximumZoomDistance = MAX_HEIGHT;
    controller.enableLook = false;
    scene.camera.constrainedAxis = Cartesian3.UNIT_Z;
    scene.camera.setView(viewOf(pose));
  }

  get pose(): Pose {
    const { positionCartographic: position, pitch, heading } = this.scene.camera;

    return {
      latitude: degrees(position.latitude),
      longitude: degrees(position.longitude),
      height: Math.round(position.height * 1000) / 1000,
      pitch: angle(pitch),
      heading: angle(heading) % 360,
    };
  }

  /** The part of the earth on screen. */
  get bounds(): Bbox {
    const box = this.scene.camera.computeViewRectangle();

    return box
      ? [degrees(box.west), degrees(box.south), degrees(box.east), degrees(box.north)]
      : WORLD;
  }

  /** The ground that is drawn at a point of the canvas, in CSS pixels. */
  groundAt(x: number, y: number): Point | undefined {
    const { scene } = this;
    const pixel = new Cartesian2(x, y);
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

  flyTo(pose: Pose, seconds = secondsFor(this.pose, pose), signal?: AbortSignal): Promise<boolean> {
    const { camera } = this.scene;
    const jumps = this.loop.isHidden || matchMedia('(prefers-reduced-motion: reduce)').matches;

    camera.cancelFlight();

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
        easingFunction: EasingFunction.CUBIC_IN_OUT,
        complete: () => end(true),
        cancel: () => end(false),
      });
      this.loop.wake();
    });
  }
}
