import type { Ground } from '../layers/ground.ts';
import type { Layers } from '../layers/layers.ts';
import type { Picture, ViewListener } from '../layers/view.ts';
import type { Scene } from './cesium.ts';
import type { FrameLoop } from './frame-loop.ts';
import type { GlobeCamera } from './globe-camera.ts';

/** What each part of the globe is given. `signal` aborts just before the scene is destroyed. */
export interface GlobeContext {
  scene: Scene;
  camera: GlobeCamera;
  loop: FrameLoop;
  ground: Ground;
  data: Pick<Layers, 'call'>;
  listener: ViewListener;
  /** That of the screen's centre, which holds for the whole view. */
  scale: () => number;
  signal: AbortSignal;
}

/** One concern of the globe. */
export interface GlobePart {
  /** Called for every picture. It asks for a frame only if its own share has changed. */
  draw(picture: Picture): void;
  /** Something that it asked for has not come, so the map is not idle. */
  readonly isWaiting?: boolean;
  /** Takes a click at a point of the canvas, if something of its own is there. */
  pick?(x: number, y: number): boolean;
}
