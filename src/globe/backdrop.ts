import type { SceneSettings } from '../project/scene.ts';
import { Color, SkyAtmosphere, type Scene } from './cesium.ts';
import type { GlobeCamera } from './globe-camera.ts';

const BARE_GROUND = '#e4e8ec';
const SPACE = '#0b1524';
const SOIL = '#4a3f35';

/** The bare ground, the air, and what is seen behind and through them. */
export class Backdrop {
  private hasSky = true;

  constructor(
    private readonly scene: Scene,
    camera: GlobeCamera,
  ) {
    const sky = (scene.skyAtmosphere = new SkyAtmosphere());

    scene.globe.undergroundColor = Color.fromCssColorString(SOIL);
    scene.globe.translucency.backFaceAlpha = 0;
    // Cesium shades the sky behind the whole globe, which can take half of a frame's time.
    scene.preRender.addEventListener(() => {
      sky.show = this.hasSky && camera.seesSky;
    });
  }

  /** When clear, the page shows through wherever nothing is drawn. */
  set(settings: SceneSettings, background: string | undefined, isClear: boolean): void {
    const { scene } = this;
    const { globe } = scene;
    const color = (css: string) => (isClear ? Color.TRANSPARENT : Color.fromCssColorString(css));

    // Through a cut, the sky under the horizon would be a white glare.
    this.hasSky = settings.atmosphere && !isClear && !settings.clip;
    globe.showSkirts = !settings.clip;
    globe.baseColor = color(background ?? BARE_GROUND);
    globe.translucency.enabled = isClear || settings.translucency;
    globe.translucency.frontFaceAlpha = settings.translucency ? 1 - settings.transparency : 1;
    scene.backgroundColor = color(background ?? SPACE);
    // Fog that is not drawn still spares the tiles near the horizon.
    scene.fog.renderable = settings.fog && !isClear;
  }
}
