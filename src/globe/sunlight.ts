import { radians } from '../ellipsoid.ts';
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
/** How far from the camera shadows are drawn: in metres, and by its distance from the ground. */
const REACH = { least: 500, level: 5_000, perRange: 3, nearestPerHeight: 0.05 };
const SHALLOWEST_PITCH = 20;
/**
 * With Cesium's values, level ground under a winter sun is nearly as dark as the shadows on it, and
 * a shadow starts metres away from its house.
 */
const TERRAIN_BIAS = { normalShadingSmooth: 0.05, depthBias: 3e-5 };

/** Private members of Cesium, whose version is pinned. */
type Shadowing = Scene & {
  shadowMap: { _terrainBias: object };
  frameState: { shadowState: object };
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

  constructor(private readonly context: GlobeContext) {
    const { scene } = context;

    scene.light = this.light;
    scene.globe.vertexShadowDarkness = AMBIENT;
    scene.globe.shadows = ShadowMode.ENABLED;
    scene.shadowMap.darkness = SHADOW_BRIGHTNESS;
    Object.assign((scene as Shadowing).shadowMap._terrainBias, TERRAIN_BIAS);
    scene.preRender.addEventListener(() => this.aim());
    scene.preRender.addEventListener(() => scene.shadowMap.enabled && this.fitShadows());
  }

  /** Ground that `isClear` has no colour to shade. */
  set({ lighting, shadows, time }: SceneSettings, isClear: boolean): void {
    const { globe, shadowMap } = this.context.scene;

    this.time = lighting || shadows ? time : undefined;
    shadowMap.enabled = shadows;
    globe.enableLighting = lighting;
    globe.material =
      lighting && !isClear
        ? (this.shading ??= new Material({
            fabric: { source: SHADING, uniforms: { direct: DIRECT, ambient: AMBIENT } },
          }))
        : undefined;
  }

  /**
   * Cesium would fit the shadows to the tiles of the frame before, leaving out the large ones. A
   * phone may then have no shadows at all.
   */
  private fitShadows() {
    const { scene, camera, ground } = this.context;
    const { pose } = camera;
    const above = Math.abs(pose.height - ground.knownHeight(pose));
    const pitch = radians(pose.pitch);
    const range = above / Math.max(Math.abs(Math.sin(pitch)), Math.sin(radians(SHALLOWEST_PITCH)));
    const farPlane = Math.max(REACH.least, REACH.level * Math.cos(pitch), REACH.perRange * range);

    scene.shadowMap.maximumDistance = farPlane;
    Object.assign((scene as Shadowing).frameState.shadowState, {
      nearPlane: Math.max(1, REACH.nearestPerHeight * above),
      farPlane,
      closestObjectSize: Infinity,
    });
  }

  private aim() {
    const { light, shading, time } = this;
    const { scene, camera } = this.context;
    const { pose } = camera;
    const sun = time ? sunAt(pose, time) : DAYLIGHT;
    const dark = pose.height > SPACE_METERS ? 0 : Math.min(1, Math.max(0, sun.elevation / DUSK));
    const direct = DIRECT * (1 - dark);
    const [, toSun] = rayOf({ ...pose, heading: sun.azimuth, pitch: sun.elevation });

    Cartesian3.negate(new Cartesian3(...toSun), light.direction);
    light.intensity = INTENSITY.day + (INTENSITY.night - INTENSITY.day) * dark;
    scene.globe.lambertDiffuseMultiplier = direct;
    if (shading) Object.assign(shading.uniforms as object, { direct });
  }
}
