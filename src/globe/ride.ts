import { radians } from '../ellipsoid.ts';
import type { Picture, Rider } from '../layers/view.ts';
import { MIN_HEIGHT } from '../project/camera.ts';
import { Cartesian3, Cartographic } from './cesium.ts';
import type { GlobeContext, GlobePart } from './part.ts';

/** Gives the camera to the picture's rider, frame by frame, until a hand takes it. */
export class Ride implements GlobePart {
  private rider?: Rider;
  private hasStarted = false;

  constructor(private readonly context: GlobeContext) {
    const { scene, signal } = context;

    scene.preUpdate.addEventListener(() => this.advance());
    for (const type of ['pointerdown', 'wheel']) {
      scene.canvas.addEventListener(type, () => this.rider?.yieldCamera(), {
        signal,
        passive: true,
      });
    }
  }

  draw({ rider }: Picture): void {
    const { loop } = this.context;

    this.rider = rider;
    this.hasStarted &&= !!rider?.isMoving;
    loop.ride = rider?.isMoving ? rider : undefined;
    if (rider?.isMoving) loop.wake();
  }

  private advance() {
    const { scene, loop } = this.context;
    if (!this.rider?.isMoving) return;

    const seconds = this.hasStarted ? loop.elapsedSeconds : 0;

    this.hasStarted = true;
    loop.wake();

    const pose = this.rider.advance(seconds);
    if (!pose) return;

    const { longitude, latitude, height, heading, pitch } = pose;
    // Until finer tiles have come, the ground that is drawn may be higher than the real one.
    const drawn = scene.globe.getHeight(Cartographic.fromDegrees(longitude, latitude));
    const floor = (drawn ?? -Infinity) + MIN_HEIGHT;

    scene.camera.setView({
      destination: Cartesian3.fromDegrees(longitude, latitude, Math.max(height, floor)),
      orientation: { heading: radians(heading), pitch: radians(pitch), roll: 0 },
    });
  }
}
