import type { Cesium3DTileContent, ImageryLayer } from 'cesium';
import type { Bbox } from '../data/contract.ts';
import { problemOf } from '../errors.ts';
import type { DrawnTileset } from '../layers/tilesets.ts';
import type { SceneSettings } from '../project/scene.ts';
import { applyClip } from './clip.ts';
import type { GlobeContext } from './part.ts';
import {
  Cartesian2,
  Cartesian3,
  Cesium3DTileset,
  Matrix4,
  type Cesium3DTileFeature,
} from './tileset-cesium.ts';
import { TilesetResource } from './tileset-resource.ts';
import { createShading, styleOf } from './tileset-style.ts';
import { failBadModels, TileTally } from './tileset-tally.ts';

const MEGABYTE = 2 ** 20;
/** PLATEAU gives a building this id at every level of detail. */
const LASTING_ID = 'gml_id';

const contentOf = (feature: Cesium3DTileFeature) =>
  (feature as unknown as { content: Cesium3DTileContent }).content;

function raising(bbox: Bbox | undefined, meters: number): Matrix4 | undefined {
  if (!bbox) return undefined;

  const [ground, raised] = [0, meters].map((height) =>
    Cartesian3.fromDegrees(bbox[0], bbox[1], height),
  );

  return Matrix4.fromTranslation(Cartesian3.subtract(raised!, ground!, raised!));
}

/** One tileset on the globe. */
export class TilesetModel {
  primitive?: Cesium3DTileset;
  private readonly life = new AbortController();
  private readonly tally = new TileTally();
  private readonly shading = createShading();
  private readonly root;
  private isCreating = true;
  private processing = 0;
  private marked?: { feature: Cesium3DTileFeature; id: unknown };
  private imagery?: ImageryLayer;
  /** What the primitive was last made to look like. */
  private dressed: unknown[] = [];

  constructor(
    private readonly context: GlobeContext,
    public drawn: DrawnTileset,
    private settings: SceneSettings,
  ) {
    this.root = drawn.tileset.root!;
    void this.create();
  }

  get isWaiting(): boolean {
    return this.isCreating || this.primitive?.tilesLoaded === false || !!this.drawn.tileset.work;
  }

  /** False if it would have to be made anew. */
  canShow({ tileset, source }: DrawnTileset, { cullChildren }: SceneSettings): boolean {
    return (
      tileset.root === this.root &&
      source.offset === this.drawn.source.offset &&
      cullChildren === this.settings.cullChildren
    );
  }

  show(drawn: DrawnTileset, settings: SceneSettings, isSelected: boolean): void {
    this.drawn = drawn;
    this.settings = settings;
    if (!isSelected) this.marked = undefined;
    this.dress();
  }

  mark(feature: Cesium3DTileFeature): void {
    this.marked = { feature, id: feature.getProperty(LASTING_ID) };
  }

  drape(layer: ImageryLayer | undefined): void {
    const layers = this.primitive?.imageryLayers;

    this.imagery = layer;
    if (!layers || (layer ? layers.contains(layer) : layers.length === 0)) return;

    // Tiles give a layer's textures back only while it is not destroyed.
    layers.removeAll(false);
    if (layer) layers.add(layer);
    this.context.loop.invalidate();
  }

  /** A tile that has come is decoded a step at a time, in frames that need not be drawn. */
  keepWorking(): void {
    if (this.primitive) failBadModels(this.primitive);
    if (this.processing > 0) this.context.loop.wake();
  }

  report(): void {
    if (!this.isCreating)
      this.drawn.tileset.tell(this.tally.report(this.primitive?.tilesLoaded ?? true));
  }

  destroy(): void {
    this.life.abort();
    this.drape(undefined);
    this.context.scene.primitives.remove(this.primitive);
    this.context.loop.invalidate();
    this.primitive = undefined;
    this.shading.destroy();
    this.drawn.tileset.leave();
  }

  private async create() {
    const { root, tally, context, life } = this;
    const resource: TilesetResource = new TilesetResource(root.url, async (url, cancelled) => {
      if (this.isCreating && url === resource.url) return root.body;

      try {
        return (await this.drawn.tileset.files.read(url, AbortSignal.any([cancelled, life.signal])))
          .body;
      } catch (error) {
        tally.note(error);
        throw error;
      } finally {
        setTimeout(() => context.loop.wake());
      }
    });

    try {
      const primitive = await Cesium3DTileset.fromUrl(resource, {
        modelMatrix: raising(root.bbox, this.drawn.source.offset),
        cullWithChildrenBounds: this.settings.cullChildren,
        // A request that is put off until the camera has rested a while would get no frame.
        foveatedTimeDelay: 0,
        asynchronouslyLoadImagery: true,
        environmentMapOptions: { enabled: false },
      });
      if (life.signal.aborted) return primitive.destroy();

      primitive.customShader = this.shading;
      // Even when it is not used, Cesium would work out a table that takes seconds without a GPU.
      Object.assign(primitive.imageBasedLighting, {
        imageBasedLightingFactor: Cartesian2.ZERO,
        update() {},
      });
      primitive.loadProgress.addEventListener((_: number, processing: number) => {
        this.processing = processing;
        context.loop.invalidate();
      });
      tally.watch(primitive);
      context.scene.primitives.add(primitive);
      this.primitive = primitive;
      this.dress();
      this.drape(this.imagery);
    } catch (error) {
      tally.fail(problemOf(error).en, root.url);
    } finally {
      this.isCreating = false;
      context.loop.invalidate();
    }
  }

  private dress() {
    const { primitive, settings, marked, drawn } = this;
    const { source, tileset } = drawn;
    const wanted = [JSON.stringify([source, settings]), tileset.sorting, marked];
    if (!primitive || wanted.every((part, at) => part === this.dressed[at])) return;

    this.dressed = wanted;
    primitive.maximumScreenSpaceError = source.screenSpaceError ?? settings.screenSpaceError;
    primitive.cacheBytes = settings.cacheMegabytes * MEGABYTE;
    primitive.dynamicScreenSpaceError = settings.dynamicError;
    primitive.skipLevelOfDetail = settings.skipLevels;
    primitive.preferLeaves = settings.preferLeaves;
    applyClip(primitive, settings.clip);
    this.restyle(primitive);
    this.context.loop.invalidate();
  }

  private restyle(primitive: Cesium3DTileset) {
    const { marked, tally, drawn, shading } = this;
    const { source, tileset } = drawn;
    const { sorting } = tileset;

    tally.ruleFault = undefined;
    const { style, shows, isPainted } = styleOf({
      source,
      sorting,
      classOf: (feature) =>
        sorting?.classes.get(tally.batches.get(contentOf(feature))!)?.[feature.featureId],
      isMarked: (feature) =>
        feature === marked?.feature ||
        (!!marked?.id && feature.getProperty(LASTING_ID) === marked.id),
      failed: (error) => (tally.ruleFault ??= problemOf(error).en),
    });

    primitive.style = style;
    shading.setUniform('u_isPainted', isPainted);
    shading.setUniform('u_isSunlit', this.settings.lighting);
    if (marked && tally.batches.has(contentOf(marked.feature)) && !shows(marked.feature)) {
      queueMicrotask(() => this.context.listener.pickedInTileset(drawn.id));
    }
  }
}
