import { Color, SkyAtmosphere, type Scene } from './cesium.ts';
import type { GlobeCamera } from './globe-camera.ts';

const BARE_GROUND = '#e4e8ec';
const SPACE = '#0b1524';

/** The bare ground, the sky and the space behind it. */
export class Backdrop {
  private isClear = false;

  constructor(
    private readonly scene: Scene,
    camera: GlobeCamera,
  ) {
    const sky = (scene.skyAtmosphere = new SkyAtmosphere());

    // Cesium shades the sky behind the whole globe, which can take half of a frame's time.
    scene.preRender.addEventListener(() => {
      sky.show = camera.seesSky && !this.isClear;
    });
  }

  /** When clear, the page shows through wherever nothing is drawn. */
  set(background: string | undefined, isClear: boolean): void {
    const { scene } = this;
    const color = (css: string) => (isClear ? Color.TRANSPARENT : Color.fromCssColorString(css));

    this.isClear = isClear;
    scene.globe.baseColor = color(background ?? BARE_GROUND);
    scene.globe.translucency.enabled = isClear;
    scene.globe.translucency.backFaceAlpha = 0;
    scene.backgroundColor = color(background ?? SPACE);
    scene.fog.enabled = !isClear;
  }
}
