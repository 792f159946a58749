/** How a tileset's features are coloured, hidden and shaded. */
import type { StyleExpression } from 'cesium';
import type { Sorting } from '../layers/tileset-survey.ts';
import type { TilesetSource } from '../project/tileset-source.ts';
import {
  Cesium3DTileStyle,
  Color,
  CustomShader,
  LightingModel,
  UniformType,
  type Cesium3DTileFeature,
} from './tileset-cesium.ts';

/** Unlike any colour of the palettes. */
const MARKED = Color.fromCssColorString('#ff2d95');

/**
 * In place of Cesium's physical lighting, which leaves buildings dark at night and shifts every
 * colour: a roof has exactly the colour of the legend, and walls are darker by the way they face.
 */
const SHADING = `
void fragmentMain(FragmentInput fsInput, inout czm_modelMaterial material) {
  if (u_isPainted) material.diffuse = vec3(1.0);

  vec3 up = normalize(czm_viewRotation * fsInput.attributes.positionWC);
  #ifdef HAS_NORMALS
    vec3 normal = material.normalEC;
  #else
    vec3 normal = up;
  #endif
  vec3 east = normalize(cross(czm_viewRotation * vec3(0.0, 0.0, 1.0), up));
  float wall = 0.5 + 0.14 * dot(normal, east) - 0.08 * dot(normal, cross(up, east));
  float day = clamp(8.0 * dot(up, czm_lightDirectionEC), 0.0, 1.0);
  float sunlit = 0.12 + day * (0.18 + 0.7 * max(dot(normal, czm_lightDirectionEC), 0.0));

  material.diffuse *= u_isSunlit ? sunlit : mix(wall, 1.0, max(dot(normal, up), 0.0));
}`;

export function createShading(): CustomShader {
  const flag = () => ({ type: UniformType.BOOL, value: false });

  return new CustomShader({
    lightingModel: LightingModel.UNLIT,
    uniforms: { u_isPainted: flag(), u_isSunlit: flag() },
    fragmentShaderText: SHADING,
  });
}

export interface Looks {
  source: TilesetSource;
  sorting?: Sorting;
  /** Undefined until the feature's tile has been sorted. */
  classOf(feature: Cesium3DTileFeature): number | undefined;
  isMarked(feature: Cesium3DTileFeature): boolean;
  /** One of the line's own rules is wrong. */
  failed(error: unknown): void;
}

/** Cesium asks about a tile without features as a whole, with none. */
type Asked = Cesium3DTileFeature | undefined;

export function styleOf({ source, sorting, classOf, isMarked, failed }: Looks) {
  const {
    recipe,
    color,
    rules,
    pointSize,
    style: { opacity, hidden },
  } = source;
  const legend = sorting?.legend ?? [];
  const colors = legend.map((entry) => Color.fromCssColorString(entry.color));
  const isOff = legend.map(({ label }) => hidden?.includes(label!));
  // Shown at once, a feature that is to be hidden would flash.
  const awaitsSorting = recipe.where ?? (recipe.thematic && hidden);
  const plain = Color.fromCssColorString(color ?? '#fff');
  // Thrown in a frame, an error would end the globe.
  const tried = <Value>(evaluate: () => Value) => {
    try {
      return evaluate();
    } catch (error) {
      failed(error);
    }
  };
  const own = tried(() => new Cesium3DTileStyle(rules)) as Partial<Cesium3DTileStyle> | undefined;

  function shows(feature: Asked): boolean {
    if (!feature) return true;

    const place = classOf(feature);
    const isKept = place === undefined ? !awaitsSorting : place > 0 && !isOff[place - 1];

    return isKept && tried(() => own?.show?.evaluate(feature)) !== false;
  }

  function colorOf(feature: Asked, result: Color): Color {
    if (feature && isMarked(feature)) return Color.clone(MARKED, result);

    const chosen =
      feature &&
      (colors[(classOf(feature) ?? 0) - 1] ??
        (color ? undefined : tried(() => own?.color?.evaluateColor(feature, result))));
    const found = chosen instanceof Color ? chosen : plain;

    return Color.fromAlpha(found, found.alpha * opacity, result);
  }

  // A point cloud is styled by a shader, which only a true expression can write.
  const style = new Cesium3DTileStyle({ pointSize, color: color && `color('${color}')` });

  style.show = { evaluate: shows } as unknown as StyleExpression;
  style.color = Object.assign(Object.create(style.color ?? null) as StyleExpression, {
    evaluateColor: colorOf,
  });

  return { style, shows, isPainted: !!color || legend.length > 0 };
}
