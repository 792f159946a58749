import { Appearance, type Cartesian4 } from './cesium.ts';

const VERTEX = `
  in vec3 position;
  in vec4 color;
  in float batchId;
  uniform float u_nearer;
  out vec3 v_eye;
  out vec3 v_color;

  void main() {
    v_eye = (czm_modelView * vec4(position, 1.0)).xyz;
    v_color = color.rgb;
    // The factor is -1 for the camera, and 0 for the sun, whose view has no perspective.
    gl_Position = czm_projection * vec4(v_eye * (1.0 + u_nearer * czm_projection[2][3]), 1.0);
  }`;

/** In plain daylight a roof has exactly the colour of the legend, and in any light a wall is darker. */
const FRAGMENT = `
  in vec3 v_eye;
  in vec3 v_color;
  uniform vec4 u_clip;
  uniform float u_opacity;
  // Cesium looks for shadow at the variable of this name. On the face itself it would find stripes.
  vec3 v_positionEC;

  const float AMBIENT = 0.68;
  const float DIRECT = 0.47;
  const vec2 WALL = vec2(0.64, 0.88);
  const float EDGE_PIXELS = 2.0;
  const float SHADOW_CLEARANCE = 0.002;

  void main() {
    vec3 facing = normalize(cross(dFdx(v_eye), dFdy(v_eye)));
    float kept = dot(u_clip, vec4(v_eye, 1.0));
    float edge = EDGE_PIXELS * fwidth(kept);
    if (kept < 0.0) discard;

    vec3 up = normalize(czm_viewRotation * czm_viewerPositionWC + v_eye);
    float roof = min(1.0, AMBIENT + DIRECT * czm_getLambertDiffuse(czm_lightDirectionEC, up));
    float wall = mix(WALL.x, WALL.y, 0.5 + 0.5 * dot(czm_lightDirectionEC, facing));
    vec3 shaded = v_color * czm_lightColor * roof * mix(wall, 1.0, abs(dot(facing, up)));

    v_positionEC = v_eye + facing * length(v_eye) * SHADOW_CLEARANCE;
    out_FragColor = vec4(kept < edge ? vec3(1.0, 0.0, 0.0) : shaded, u_opacity);
  }`;

export interface Uniforms {
  /** A plane in the camera's coordinates, in front of which the solids are kept. */
  u_clip: Cartesian4;
  /** The share of its distance by which a face wins against one in the same place. */
  u_nearer: number;
  u_opacity: number;
}

/** Cesium reads `uniforms` at each frame. Faces are drawn from both sides, for a cut to show them. */
export function solidLook(uniforms: Uniforms): Appearance {
  const appearance = new Appearance({
    translucent: uniforms.u_opacity < 1,
    vertexShaderSource: VERTEX,
    fragmentShaderSource: FRAGMENT,
    renderState: { depthTest: { enabled: true } },
  });

  return Object.assign(appearance, { uniforms });
}
