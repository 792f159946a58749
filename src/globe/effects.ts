import type { Picture } from '../layers/view.ts';
import { EFFECTS } from '../project/scene.ts';
import { Backdrop } from './backdrop.ts';
import { applyClip } from './clip.ts';
import type { GlobeContext, GlobePart } from './part.ts';
import { Sunlight } from './sunlight.ts';

const SETTINGS = [...EFFECTS, 'transparency', 'dive', 'clip', 'time'] as const;

/** The look of the globe itself: its light, air and backdrop, and the ways to see into it. */
export class Effects implements GlobePart {
  private readonly backdrop: Backdrop;
  private readonly sunlight: Sunlight;
  private signature?: string;

  constructor(private readonly context: GlobeContext) {
    this.backdrop = new Backdrop(context.scene, context.camera);
    this.sunlight = new Sunlight(context);
  }

  draw({ scene: settings, basemap, background }: Picture): void {
    const isClear = basemap === 'transparent';
    const signature = JSON.stringify([isClear, background, SETTINGS.map((key) => settings[key])]);
    if (signature === this.signature) return;

    const { scene, loop } = this.context;

    this.signature = signature;
    this.backdrop.set(settings, background, isClear);
    this.sunlight.set(settings, isClear);
    scene.globe.depthTestAgainstTerrain = settings.depthTest;
    scene.screenSpaceCameraController.enableCollisionDetection = !settings.dive;
    applyClip(scene.globe, settings.clip);
    loop.invalidate();
  }
}
