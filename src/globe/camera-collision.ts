import { DEEPEST_DIVE, MIN_HEIGHT } from '../project/camera.ts';
import { HIGHEST_GROUND, type Relief } from '../project/relief.ts';
import { poseOf } from './camera-pose.ts';
import { Cartesian3, type Scene } from './cesium.ts';

/** Cesium keeps a camera out of the drawn ground while the camera is lower than this. */
const COLLIDES_BELOW = { always: 15_000, never: -12_000 };
/** Under the ground each step of the wheel grows with the depth, and would run away at Cesium's rate. */
const ZOOM_FACTOR = { above: 5, under: 2 };

/**
 * Keeps a camera that is held or flying out of the ground. One that a tool has placed is left alone:
 * a coarse tile that fills a valley would push it off its aim.
 */
export class Collision {
  private isHeld = false;

  constructor(
    private readonly scene: Scene,
    private readonly ground: Relief,
    isFlying: () => boolean,
  ) {
    this.setHeld(false);
    scene.preUpdate.addEventListener(() => {
      scene.screenSpaceCameraController.zoomFactor =
        ZOOM_FACTOR[scene.cameraUnderground ? 'under' : 'above'];
      if (this.isHeld || isFlying()) this.lift();
    });
  }

  get mayDive(): boolean {
    return !this.scene.screenSpaceCameraController.enableCollisionDetection;
  }

  /** From when a hand takes the camera until a flight does. */
  setHeld(isHeld: boolean): void {
    this.isHeld = isHeld;
    this.scene.screenSpaceCameraController.minimumCollisionTerrainHeight =
      COLLIDES_BELOW[isHeld ? 'always' : 'never'];
  }

  /** A quick drag can slip past Cesium's own check, and a dive would go on through the earth. */
  private lift() {
    const { scene, ground } = this;
    if (ground.isFlat && !this.mayDive) return;

    const { latitude, longitude, height } = poseOf(scene);
    if (height > HIGHEST_GROUND) return;

    const floor = this.mayDive
      ? DEEPEST_DIVE
      : ground.knownHeight({ latitude, longitude }) + MIN_HEIGHT;

    // With some slack, or rounding would lift it again in every frame.
    if (height < floor - MIN_HEIGHT / 2)
      scene.camera.position = Cartesian3.fromDegrees(longitude, latitude, floor);
  }
}
