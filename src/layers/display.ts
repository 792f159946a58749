import type { Bbox, Position } from '../data/contract.ts';
import {
  centerOf,
  enclosing,
  fitting,
  JAPAN,
  lookingAt,
  STRAIGHT_DOWN,
  type Pose,
  type Viewport,
} from '../project/camera.ts';
import { footprintOf, scaleOf } from '../project/footprint.ts';
import type { Layer } from '../project/model.ts';
import { sceneOf } from '../project/scene.ts';
import { framing, fromAbove, type Shot } from '../project/shots.ts';
import { basemapOf, isVisible, layersOf, projectOf } from '../project/state.ts';
import type { Store } from '../project/store.ts';
import { isInRange } from '../scale.ts';
import type { Ground } from './ground.ts';
import { Highlights, type Highlighted } from './highlights.ts';
import type { Layers } from './layers.ts';
import { Pilot } from './pilot.ts';
import { Selector, type Selection } from './selector.ts';
import {
  BlankView,
  type Drag,
  type Picture,
  type Pointed,
  type Rider,
  type Sketch,
  type View,
  type ViewListener,
} from './view.ts';

/**
 * Keeps a view showing the state, and holds what is seen but not saved: the camera, the selected
 * feature, the ringed spot, the highlight and the sketch. Fires `select`, `spot`, `highlight`,
 * `camera` while it moves and `camera-rest` after.
 */
export class Display extends EventTarget {
  rider?: Rider;
  /** Hears of each place that the user points at. */
  onPointed?: (place: Pointed) => void;
  onDragged?: (drag: Drag) => void;
  private drawing: Pick<Picture, 'sketch' | 'isPicking'> = { isPicking: false };
  readonly pilot: Pilot;
  private current: View;
  private readonly highlights: Highlights;
  private readonly selector: Selector;
  private hasFlown = false;

  readonly listener: ViewListener = {
    tilesSettled: (...outcome) => this.layers.tiles.settled(...outcome),
    clicked: (hit) => void this.selector.selectHit(hit).catch(() => {}),
    pickedInTileset: (...picked) => this.selector.selectInTileset(...picked),
    pointed: (place) => this.onPointed?.(place),
    dragged: (drag) => this.onDragged?.(drag),
    cameraMoved: (atRest) => {
      this.hasFlown = true;
      if (atRest) {
        if (this.ground.status === 'failed') this.ground.approach(this.center);
        this.followCamera();
      }
      this.dispatchEvent(new Event(atRest ? 'camera-rest' : 'camera'));
    },
  };

  constructor(
    private readonly store: Store,
    private readonly layers: Layers,
    readonly ground: Ground,
    private readonly measure: () => Viewport,
  ) {
    super();

    const first = projectOf(store.state).presets[0]?.pose ?? fitting(JAPAN, measure());
    const opening = store.state.flat
      ? lookingAt(centerOf(first), { ...first, pitch: STRAIGHT_DOWN })
      : first;
    this.current = new BlankView(opening, measure, this.listener);
    this.pilot = new Pilot(store, ground, this);
    this.highlights = new Highlights(store, layers, () => {
      this.redraw();
      this.dispatchEvent(new Event('highlight'));
    });
    this.selector = new Selector(
      layers,
      this.highlights,
      () => this.shownLayers,
      (what) => {
        this.redraw();
        this.dispatchEvent(new Event(what));
      },
    );
    store.addEventListener('change', () => this.redraw());
    layers.addEventListener('change', () => this.redraw());
    ground.addEventListener('change', () => this.followCamera());
    this.followCamera();
  }

  get view(): View {
    return this.current;
  }

  /** The ground at the centre of the screen, by the heights known so far. */
  get center(): Position {
    return centerOf(this.current.pose, this.ground);
  }

  get selection(): Selection | undefined {
    return this.selector.selection;
  }

  get spot(): Position | undefined {
    return this.selector.spot;
  }

  get hasHighlight(): boolean {
    return this.highlights.subsets.length > 0;
  }

  /** The layers that are switched on, and those of which some features are highlighted. */
  get shownLayers(): Layer[] {
    const { state } = this.store;
    const highlighted = new Set(this.highlights.subsets.map(({ layerId }) => layerId));

    return layersOf(state).filter((layer) => isVisible(state, layer) || highlighted.has(layer.id));
  }

  /** Those that the 3D Tiles on screen carry. */
  get tileCredits(): string[] {
    return this.layers.tilesets.credits(this.visibleLayers());
  }

  /** Call when the camera has come to rest, or the map has a new size. */
  followCamera(): void {
    const follow = () => {
      this.layers.setView(footprintOf(this.current.pose, this.current.viewport, this.ground));
      this.redraw();
    };

    follow();
    this.pilot.lookAround(follow);
  }

  /** Hands the camera and the picture to a new view; with no `create`, to one that draws nothing. */
  replaceView(create?: (pose: Pose) => View): void {
    const { pose } = this.current;

    this.current.destroy();
    this.current = new BlankView(pose, this.measure, this.listener);
    try {
      if (create) this.current = create(pose);
    } finally {
      this.redraw();
    }
  }

  /** False if something else took the camera first. */
  fly(course: Pose | Shot, seconds?: number, signal?: AbortSignal): Promise<boolean> {
    this.hasFlown = true;
    this.rider?.yieldCamera();

    return this.pilot.fly(course, seconds, signal);
  }

  /** Call when a rider has come, changed or gone. Fires `ride`. */
  setRider(rider?: Rider): void {
    this.rider = rider;
    this.redraw();
    this.dispatchEvent(new Event('ride'));
  }

  /** Moves to the data, unless the project names an opening view or the camera has been moved. */
  async openOnData(): Promise<void> {
    const { state } = this.store;
    const pose = projectOf(state).presets[0]?.pose;
    if (pose)
      return state.flat && !this.hasFlown ? this.pilot.open(fromAbove(pose)) : this.pilot.surface();

    await this.layers.settledOrSlow();
    if (!(await this.frameData())) void this.layers.settled().then(() => this.frameData());
  }

  private async frameData(): Promise<boolean> {
    const extent = enclosing(
      this.visibleLayers()
        .map((layer) => this.layers.extent(layer))
        .filter((box) => !!box),
    );
    if (!extent || this.hasFlown) return false;

    this.hasFlown = true;
    await this.pilot.open(framing(extent, this.layers.tilesets.top(this.visibleLayers())));

    return true;
  }

  /** Opens a feature's popup, or closes the popup. */
  select(selection?: Selection, spot?: Position): void {
    this.selector.select(selection, spot);
  }

  /** Shows a sketch, or none. While `isPicking`, a click names a place and opens no popup. */
  setDrawing(sketch: Sketch | undefined, isPicking: boolean): void {
    if (sketch === this.drawing.sketch && isPicking === this.drawing.isPicking) return;

    this.drawing = { sketch, isPicking };
    this.redraw();
  }

  /**
   * Emphasises features of layers that have been read whole, in place of the last ones; with none,
   * ends that. Resolves with the box around them.
   */
  highlight(features: readonly Highlighted[] = []): Promise<Bbox | null> {
    return this.highlights.replace(features);
  }

  private visibleLayers(): Layer[] {
    const { state } = this.store;

    return layersOf(state).filter((layer) => isVisible(state, layer));
  }

  private redraw() {
    this.highlights.check();

    const { state } = this.store;
    const visible = this.visibleLayers();
    const selected = this.shownLayers.find(({ id }) => id === this.selection?.layer.id);
    if (this.selection && !selected) return this.select();
    if (selected) void this.selector.renew(selected);

    const { id, source } = basemapOf(state);
    const scale = scaleOf(this.current.pose, this.current.viewport, this.ground);
    const picture: Picture = {
      basemap: source.kind === 'tiles' ? this.layers.tiles.layer(id, source) : source.kind,
      tiles: visible.flatMap(({ id, source }) =>
        source.kind === 'tiles' && isInRange(source, scale)
          ? this.layers.tiles.layer(id, source)
          : [],
      ),
      vectors: [
        ...this.highlights.styled,
        ...visible.flatMap((layer) => this.layers.styled(layer) ?? []),
      ],
      tilesets: this.layers.tilesets.drawn(visible, scale),
      selectedLayer: selected?.id,
      background: projectOf(state).background,
      flat: state.flat,
      scene: sceneOf(state),
      rider: this.rider,
      // A building is marked itself, and a ring on the ground would seem to be beside it.
      spot: selected?.source.kind === 'tileset' ? undefined : this.spot,
      ...this.drawing,
    };
    const tileKeys = [picture.basemap, ...picture.tiles].flatMap((tiles) =>
      typeof tiles === 'string' ? [] : tiles.key,
    );

    this.layers.tiles.track(this.current.abilities.has('draw') ? tileKeys : []);
    this.current.draw(picture);
  }
}
