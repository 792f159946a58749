import type { TerrainProvider } from 'cesium';
import { degrees } from '../ellipsoid.ts';
import { EllipsoidTerrainProvider } from './cesium.ts';
import type { GlobeContext, GlobePart } from './part.ts';
import type { Surface } from './terrain-surface.ts';

/** More than this at once would keep fetching a view that the camera has left. */
const MAX_PENDING = 12;
/** A new globe waits this long for its terrain. A flat one drawn first would have to be drawn again. */
const HEAD_START_MS = 1_000;

interface GlobeInternals {
  _surface: { forEachLoadedTile(visit: (tile: { upsampledFromParent: boolean }) => void): void };
}

/** Stands the globe on the ground's surface, or on the ellipsoid while there is none. */
export class Terrain implements GlobePart {
  private readonly ellipsoid = new EllipsoidTerrainProvider();
  private shown?: { surface?: Surface; pending: number };

  constructor(private readonly context: GlobeContext) {
    const { scene, ground, signal } = context;
    const timer = setTimeout(() => this.follow(), HEAD_START_MS);

    signal.addEventListener('abort', () => clearTimeout(timer));
    ground.addEventListener('change', () => this.follow(), { signal });
    // Cesium stops dividing the globe where neither terrain nor imagery gets finer, and does not
    // think again for a new layer, which would be blurred.
    scene.imageryLayers.layerAdded.addEventListener(() =>
      (scene.globe as unknown as GlobeInternals)._surface.forEachLoadedTile(
        (tile) => (tile.upsampledFromParent = false),
      ),
    );
    // Cesium casts a ray, which slips between tiles. It would then not draw the ground from below.
    scene.globe.getHeight = ({ latitude, longitude }) =>
      ground.knownHeight({ latitude: degrees(latitude), longitude: degrees(longitude) });
    // A tile that has not been read has an ancestor's heights. Those can be lower than a camera under
    // a mountain, so that the tile seems out of a view that looks up, and is never read.
    scene.preRender.addEventListener(() => (scene.globe.preloadSiblings = scene.cameraUnderground));
    if (ground.status === 'loading') Object.assign(scene.globe, { terrainProvider: undefined });
    else this.follow();
  }

  get isWaiting(): boolean {
    const { ground, scene } = this.context;

    // The loop slows down while it waits, which must not hold up the flat globe that stands in.
    return ground.status === 'loading' ? scene.globe.tilesLoaded : !!this.shown?.pending;
  }

  /** The ground, which follows the state by itself, says when to change. */
  draw(): void {}

  private follow() {
    const { scene, ground, loop } = this.context;
    const { surface } = ground;
    if (this.shown && this.shown.surface === surface) return;

    this.shown = { surface, pending: 0 };
    scene.globe.terrainProvider = surface ? this.providerOf(surface, this.shown) : this.ellipsoid;
    loop.invalidate();
  }

  private providerOf(surface: Surface, tally: { pending: number }): TerrainProvider {
    const provider = Object.create(surface.tiles.provider) as TerrainProvider;

    // With no listener, Cesium logs every missing tile.
    provider.errorEvent.addEventListener(() => {});
    provider.requestTileGeometry = (x, y, level) => {
      if (tally.pending >= MAX_PENDING) return undefined;

      tally.pending++;

      // Cesium makes a missing tile from its parent, but draws nothing of a root that is missing.
      return surface
        .read(x, y, level)
        .catch((error: unknown) => {
          if (level > 0) throw error;

          return this.ellipsoid.requestTileGeometry(x, y, level)!;
        })
        .finally(() => {
          tally.pending--;
          this.context.loop.invalidate();
        });
    };

    return provider;
  }
}
