import type { StyledDataset } from '../data/contract.ts';
import { degrees } from '../ellipsoid.ts';
import type { Picture } from '../layers/view.ts';
import type { SceneSettings } from '../project/scene.ts';
import { Cartesian2, Cartesian3, Cartesian4, Matrix4, Ray } from './cesium.ts';
import { planeOf } from './clip.ts';
import { ExtrusionLayer } from './extrusion-layer.ts';
import type { GlobeContext, GlobePart } from './part.ts';

/** Lets a layer win against the same solids in those below it, as a highlight must. */
const NEARER_PER_LAYER = 2e-4;

/** The polygons that are raised into solids. Their footprints stay in the draped tiles. */
export class Extrusions implements GlobePart {
  /** By `Symbology.solid`, from the top down. */
  private layers = new Map<string, ExtrusionLayer>();
  private settings?: SceneSettings;
  private readonly eyePlane = new Cartesian4();

  constructor(private readonly context: GlobeContext) {
    const { scene, ground, signal } = context;

    ground.addEventListener('change', () => this.layers.forEach((one) => one.groundChanged()), {
      signal,
    });
    scene.preRender.addEventListener(() => {
      if (this.layers.size > 0) this.followClip();
      this.layers.forEach((layer) => layer.follow());
    });
  }

  get isWaiting(): boolean {
    return [...this.layers.values()].some(({ isWaiting }) => isWaiting);
  }

  draw({ vectors, scene }: Picture): void {
    const solid = vectors.filter(({ style }) => style.solid && style.opacity > 0);
    const before = this.layers;
    const adopt = (dataset: StyledDataset, place: number) => {
      const name = dataset.style.solid!;
      const layer = before.get(name) ?? new ExtrusionLayer(this.context, this.eyePlane);

      layer.nearer = (solid.length - 1 - place) * NEARER_PER_LAYER;
      layer.draw(dataset);

      return [name, layer] as const;
    };

    this.settings = scene;
    this.layers = new Map(solid.map(adopt));
    before.forEach((layer, name) => this.layers.has(name) || layer.remove());
    if (String([...before.keys()]) !== String([...this.layers.keys()]))
      this.context.loop.invalidate();
  }

  pick(x: number, y: number): boolean {
    const { scene, listener } = this.context;
    const ray = this.layers.size > 0 && scene.camera.getPickRay(new Cartesian2(x, y));
    if (!ray) return false;

    const [hit] = [...this.layers.values()]
      .flatMap((layer) =>
        layer.hits(ray).map((one) => ({
          ...one,
          point: Ray.getPoint(ray, one.distance),
          depth: one.distance * (1 - layer.nearer),
        })),
      )
      .filter(({ point }) => this.isKept(point))
      .sort((a, b) => a.depth - b.depth);
    if (!hit || this.isBehindGround(ray, hit.distance)) return false;

    const { latitude, longitude, height } = scene.ellipsoid.cartesianToCartographic(hit.point);
    const at = { latitude: degrees(latitude), longitude: degrees(longitude), height };

    listener.clicked({ key: hit.key, index: hit.feature, at });

    return true;
  }

  private isKept(point: Cartesian3): boolean {
    const plane = this.settings?.clip && planeOf(this.settings.clip);

    return (
      !plane || Cartesian3.dot(plane.normal, point) >= Cartesian3.dot(plane.normal, plane.origin)
    );
  }

  private isBehindGround(ray: Ray, distance: number): boolean {
    const { scene } = this.context;
    const { globe } = scene;
    const ground =
      globe.depthTestAgainstTerrain && !globe.translucency.enabled && globe.pick(ray, scene);

    return !!ground && this.isKept(ground) && Cartesian3.distance(ray.origin, ground) < distance;
  }

  /** In the camera's coordinates, the plane's numbers are small enough for a shader. */
  private followClip() {
    const clip = this.settings?.clip;
    if (!clip) return void Cartesian4.clone(Cartesian4.UNIT_W, this.eyePlane);

    const { viewMatrix } = this.context.scene.camera;
    const { origin, normal } = planeOf(clip);

    Matrix4.multiplyByPoint(viewMatrix, origin, origin);
    const { x, y, z } = Matrix4.multiplyByPointAsVector(viewMatrix, normal, normal);
    Cartesian4.fromElements(x, y, z, -Cartesian3.dot(normal, origin), this.eyePlane);
  }
}
