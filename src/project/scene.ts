/** How the 3D scene is drawn. The record is flat, so that Undo and links can take it key by key. */
import * as v from 'valibot';
import { MAX_HEIGHT } from './camera.ts';
import type { Change, ProjectState } from './state.ts';

const between = (min: number, max: number) => v.pipe(v.number(), v.minValue(min), v.maxValue(max));

export const SceneSchema = v.object({
  terrain: v.boolean(),
  /** Without one, the project's own. */
  terrainSource: v.optional(v.string()),
  lighting: v.boolean(),
  translucency: v.boolean(),
  fog: v.boolean(),
  atmosphere: v.boolean(),
  shadows: v.boolean(),
  depthTest: v.boolean(),
  /** Of the ground, from 0 to 1. */
  transparency: between(0, 1),
  /** The camera may go under the ground. */
  dive: v.boolean(),
  /** A plane through this place. */
  clip: v.optional(
    v.object({
      type: v.picklist(['ns', 'ew', 'h']),
      latitude: between(-90, 90),
      longitude: between(-180, 180),
      height: between(-MAX_HEIGHT, 2 * MAX_HEIGHT),
      /** What lies west, south or below is kept, in place of what lies east, north or above. */
      isReversed: v.optional(v.boolean()),
    }),
  ),
  /** The sun's, in ISO 8601 with the map's own offset. Without one, the light is plain daylight. */
  time: v.optional(
    v.pipe(
      v.string(),
      v.isoTimestamp(),
      v.check((time) => Number.isFinite(Date.parse(time))),
    ),
  ),
  /** What is draped on 3D Tiles. */
  drapeBasemap: v.boolean(),
  drapeTiles: v.boolean(),
  drapeVectors: v.boolean(),
  /** The quality of 3D Tiles. */
  screenSpaceError: between(1, 128),
  cacheMegabytes: between(32, 4096),
  dynamicError: v.boolean(),
  cullChildren: v.boolean(),
  skipLevels: v.boolean(),
  preferLeaves: v.boolean(),
});

export type SceneSettings = v.InferOutput<typeof SceneSchema>;
export type Clip = NonNullable<SceneSettings['clip']>;

export const EFFECTS = [
  'lighting',
  'translucency',
  'fog',
  'atmosphere',
  'shadows',
  'depthTest',
] as const satisfies (keyof SceneSettings)[];

export type Effect = (typeof EFFECTS)[number];

const DEFAULT_SCENE: SceneSettings = {
  terrain: true,
  lighting: false,
  translucency: false,
  fog: true,
  atmosphere: true,
  shadows: false,
  depthTest: true,
  transparency: 0,
  // Someone who only zooms in must not fall through the map.
  dive: false,
  drapeBasemap: false,
  drapeTiles: false,
  drapeVectors: true,
  screenSpaceError: 16,
  cacheMegabytes: 512,
  dynamicError: true,
  cullChildren: true,
  skipLevels: true,
  preferLeaves: false,
};

export function sceneOf({ scene }: Pick<ProjectState, 'scene'>): SceneSettings {
  return { ...DEFAULT_SCENE, ...scene };
}

/** `state.scene` keeps only what differs from the defaults. Undefined restores a default. */
export function withScene(settings: Partial<SceneSettings>): Change {
  return (state) => {
    const scene = Object.fromEntries(
      Object.entries({ ...state.scene, ...settings }).filter(
        ([key, value]) =>
          value !== undefined && value !== DEFAULT_SCENE[key as keyof SceneSettings],
      ),
    );

    return JSON.stringify(scene) === JSON.stringify(state.scene) ? state : { ...state, scene };
  };
}
