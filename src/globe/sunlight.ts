import { rayOf } from '../project/camera.ts';
import type { SceneSettings } from '../project/scene.ts';
import { DAYLIGHT, sunAt } from '../project/sun.ts';
import { Cartesian3, DirectionalLight, Material, ShadowMode, type Scene } from './cesium.ts';
import type { GlobeContext } from './part.ts';

/** The ground's brightness without the sun, and what the sun adds when it faces it. */
const AMBIENT = 0.55;
const DIRECT = 0.64;
const SHADOW_BRIGHTNESS = 0.55;
/** By day, that of Cesium's own sun. By night a map can still be read. */
const INTENSITY = { day: 2, night: 0.7 };
/** The sun's elevation at the end of civil twilight, in degrees. */
const DUSK = -6;
/** From this height the day and the night side are both in view. */
const SPACE_METERS = 1_000_000;
const SHADOW_REACH = { least: 5_000, perMeterOfHeight: 4 };
/** The sine of the sun's angle below which a surface counts as partly in its own shadow. */
const GRAZING = 0.05;

/** Private members of Cesium, whose version is pinned. */
type Shadowing = Scene & {
  shadowMap: { _terrainBias: { normalShadingSmooth: number } };
  frameState: { shadowState: { nearPlane: number; farPlane: number; closestObjectSize: number } };
};

/** Cesium shades only terrain that comes with normals. This does the same for any other. */
const SHADING = `
  czm_material czm_getMaterial(czm_materialInput surface) {
    czm_material shade = czm_getDefaultMaterial(surface);
    shade.diffuse = vec3(0.0);
    shade.alpha = 0.0;
  #ifndef ENABLE_VERTEX_LIGHTING
    vec3 facing = normalize(cross(dFdx(surface.positionToEyeEC), dFdy(surface.positionToEyeEC)));
    float lit = czm_getLambertDiffuse(czm_lightDirectionEC, facing) * direct + ambient;
    shade.alpha = 1.0 - min(lit, 1.0);
  #endif
    return shade;
  }`;

/**
 * The light and its shadows. Cesium's own sun follows the clock, which would leave buildings dark
 * for whoever opens the map at night.
 */
export class Sunlight {
  private readonly light = new DirectionalLight({ direction: Cartesian3.UNIT_Z });
  private shading?: Material;
  private time?: string;
  private fittedTo?: string;

  constructor(private readonly context: GlobeContext) {
    const { scene } = context;

    scene.light = this.light;
    scene.globe.vertexShadowDarkness = AMBIENT;
    scene.globe.shadows = ShadowMode.ENABLED;
    scene.shadowMap.darkness = SHADOW_BRIGHTNESS;
    // By default level ground under a winter sun is nearly as dark as the shadows on it.
    (scene as Shadowing).shadowMap._terrainBias.normalShadingSmooth = GRAZING;
    scene.preRender.addEventListener(() => this.aim());
    scene.postRender.addEventListener(() => scene.shadowMap.enabled && this.refit());
  }

  /** Ground that `isClear` has no colour to shade. */
  set({ lighting, shadows, time }: SceneSettings, isClear: boolean): void {
    const { globe, shadowMap } = this.context.scene;

    this.time = lighting || shadows ? time : undefined;
    this.fittedTo = undefined;
    shadowMap.enabled = shadows;
    globe.enableLighting = lighting;
    globe.material =
      lighting && !isClear
        ? (this.shading ??= new Material({
            fabric: { source: SHADING, uniforms: { direct: DIRECT, ambient: AMBIENT } },
          }))
        : undefined;
  }

  /** Cesium fits the shadows to the depths that the frame before had in view. */
  private refit() {
    const { scene, loop } = this.context;
    const { nearPlane, farPlane, closestObjectSize } = (scene as Shadowing).frameState.shadowState;
    const depths = [nearPlane, farPlane, closestObjectSize].map(Math.round).join();

    if (depths !== this.fittedTo) loop.invalidate();
    this.fittedTo = depths;
  }

  private aim() {
    const { light, shading, time } = this;
    const { scene, camera, ground } = this.context;
    const { pose } = camera;
    const sun = time ? sunAt(pose, time) : DAYLIGHT;
    const dark = pose.height > SPACE_METERS ? 0 : Math.min(1, Math.max(0, sun.elevation / DUSK));
    const direct = DIRECT * (1 - dark);
    const [, toSun] = rayOf({ ...pose, heading: sun.azimuth, pitch: sun.elevation });

    Cartesian3.negate(new Cartesian3(...toSun), light.direction);
    light.intensity = INTENSITY.day + (INTENSITY.night - INTENSITY.day) * dark;
    scene.globe.lambertDiffuseMultiplier = direct;
    if (shading) Object.assign(shading.uniforms as object, { direct });
    scene.shadowMap.maximumDistance = Math.max(
      SHADOW_REACH.least,
      SHADOW_REACH.perMeterOfHeight * (pose.height - ground.knownHeight(pose)),
    );
  }
}
