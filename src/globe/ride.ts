import type { Picture, Rider } from '../layers/view.ts';
import { viewOf } from './camera-pose.ts';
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
    if (pose) scene.camera.setView(viewOf(pose));
  }
}
