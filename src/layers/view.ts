import type { FeatureRef, FeatureRow, Position, StyledDataset } from '../data/contract.ts';
import type { Problem } from '../errors.ts';
import type { Address } from '../network.ts';
import type { Pose, Viewport } from '../project/camera.ts';
import type { TileSource } from '../project/model.ts';
import type { SceneSettings } from '../project/scene.ts';
import type { DrawnTileset } from './tilesets.ts';

export interface TileLayer extends Omit<TileSource, 'kind'>, Address {
  /** Names one set of tiles. */
  key: string;
  /** Goes up when they are to be fetched anew. The old ones stay until the new ones are in. */
  edition: number;
}

/** A line or a shape that the user is drawing or editing. */
export interface Sketch {
  points: readonly Position[];
  /** The line through them, in steps short enough to be drawn straight. */
  path: readonly Position[];
  /** The path ends where it began, and is filled. */
  isClosed: boolean;
  /** Of the line. Default: that of the handles. */
  color?: string;
  /** Which point is ringed. Default: the last. */
  ringed?: number;
  /** Its points are handles. */
  canDrag?: boolean;
  /** A handle on each leg, which makes a new point. */
  middles?: readonly Position[];
  /** The next click adds a leg. */
  goesOn?: boolean;
}

/** A sketch's point, or the middle of the leg that starts there. */
export interface Handle {
  index: number;
  isMiddle: boolean;
}

export type Drag = Handle &
  ({ stage: 'move'; to: Position } | { stage: 'drop' | 'click' | 'cancel' });

/** A place that the user pointed at, with where that is on the map, in CSS pixels. */
export interface Pointed extends Position {
  x: number;
  y: number;
  metersPerPixel: number;
}

/** What moves the camera frame by frame: a flight along a route, or by the fly keys. */
export interface Rider {
  readonly isMoving: boolean;
  /** It will not stop by itself, so `idle` does not wait for it to. */
  readonly isEndless: boolean;
  /** Where the camera is that much later. Undefined: where it was. */
  advance(seconds: number): Pose | undefined;
  /** A hand or another move takes the camera. */
  yieldCamera(): void;
}

/** All that a view has to draw. */
export interface Picture {
  basemap: TileLayer | 'none' | 'transparent';
  /** From the top down, as are the vectors, which lie over them. */
  tiles: TileLayer[];
  vectors: StyledDataset[];
  tilesets: DrawnTileset[];
  /** The id of the layer whose popup is open. */
  selectedLayer?: string;
  background?: string;
  flat: boolean;
  scene: SceneSettings;
  rider?: Rider;
  /** The place to ring. */
  spot?: Position;
  sketch?: Sketch;
  /** A click is to name a place, and not a feature. */
  isPicking: boolean;
}

/** What a view tells the map. */
export interface ViewListener {
  /** The tiles in view have been tried. `isStale`: despite the problem, older ones are on screen. */
  tilesSettled(key: string, problem?: Problem, isStale?: boolean): void;
  clicked(hit: (FeatureRef & { at: Position }) | undefined): void;
  /** A click on a feature of 3D Tiles. With none, the selected one is no longer shown. */
  pickedInTileset(layerId: string, feature?: FeatureRow): void;
  /** By a click while picking, and at any time by a right click or a long press. */
  pointed(place: Pointed): void;
  dragged(drag: Drag): void;
  cameraMoved(atRest: boolean): void;
}

/** An engine. It only draws: it holds no state that could not be given to its successor. */
export interface View {
  readonly abilities: ReadonlySet<'draw'>;
  readonly pose: Pose;
  readonly viewport: Viewport;
  /** Draws the difference from the last picture. */
  draw(picture: Picture): void;
  /** False if something else took the camera first. With no `seconds`, the distance decides. */
  flyTo(pose: Pose, seconds?: number, signal?: AbortSignal): Promise<boolean>;
  /**
   * The picture is on screen and the camera at rest. At once when nothing can be seen. A rider is
   * waited for only with `untilLanded`, so that no tool hangs for the length of a flight.
   */
  idle(untilLanded?: boolean): Promise<void>;
  /**
   * A PNG of the map once it is idle, without controls or credits. Undefined if it cannot be drawn.
   * A map that is out of sight is drawn for the purpose.
   */
  capture(): Promise<Blob | undefined>;
  destroy(): void;
}

/** The view of a map that cannot draw, or not yet. It keeps a camera, so every tool still works. */
export class BlankView implements View {
  readonly abilities = new Set<never>();

  constructor(
    public pose: Pose,
    private readonly measure: () => Viewport,
    private readonly listener: ViewListener,
  ) {}

  get viewport(): Viewport {
    return this.measure();
  }

  draw(): void {}

  flyTo(pose: Pose): Promise<boolean> {
    this.pose = pose;
    this.listener.cameraMoved(true);

    return Promise.resolve(true);
  }

  async idle(): Promise<void> {}

  capture(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  destroy(): void {}
}
