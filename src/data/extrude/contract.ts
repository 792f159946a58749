/** Polygons raised into solids. Everything here can cross a worker boundary. */
import type { Vector } from '../../ellipsoid.ts';

export interface Extrusion {
  /** A field's name, or metres. */
  by: string | number;
  /** Metres for each unit of `by`. */
  scale: number;
  /** Metres from the ground to the foot of each solid. */
  base: number;
}

/** What an `Extrusion` makes of a dataset. */
export interface Extruded extends Pick<Extrusion, 'base'> {
  /** By feature; 0 for one that stays flat. */
  heights: Float32Array;
}

/** The solids of one neighbourhood, as triangles. */
export interface Mesh {
  /** Earth-centred, as are the positions, which are measured from it. */
  origin: Vector;
  radius: number;
  positions: Float32Array;
  /** RGBA, for each vertex. */
  colors: Uint8Array;
  /** For each vertex. */
  features: Uint32Array;
  indices: Uint32Array;
}

export interface Solids {
  meshes: Mesh[];
  opacity: number;
}
