import { degrees } from '../ellipsoid.ts';
import type { Picture } from '../layers/view.ts';
import type { GlobeContext, GlobePart } from './part.ts';
import {
  Cartesian2,
  Cartographic,
  Cesium3DTileFeature,
  FeatureDetection,
} from './tileset-cesium.ts';
import { Drape } from './tileset-drape.ts';
import { propertiesOf, titleOf } from './tileset-features.ts';
import { TilesetModel } from './tileset-model.ts';

// Cesium's test loads a data: image, which a strict policy refuses. Every browser reads WebP.
Object.assign((FeatureDetection as unknown as { supportsWebP: object }).supportsWebP, {
  _result: true,
});

/** The tilesets of the picture. */
export class TilesetScene implements GlobePart {
  private models: TilesetModel[] = [];
  private readonly drape: Drape;

  constructor(private readonly context: GlobeContext) {
    const { scene, signal } = context;

    this.drape = new Drape(context, () =>
      this.models.forEach((one) => one.drape(this.drape.layer)),
    );
    scene.preUpdate.addEventListener(() => this.models.forEach((one) => one.keepWorking()));
    scene.postRender.addEventListener(() => this.models.forEach((one) => one.report()));
    signal.addEventListener('abort', () => this.models.splice(0).forEach((one) => one.destroy()));
  }

  get isWaiting(): boolean {
    return [this.drape, ...this.models].some(({ isWaiting }) => isWaiting);
  }

  draw(picture: Picture): void {
    const { context, models: before } = this;
    const { tilesets, scene, selectedLayer } = picture;

    this.models = tilesets.map(
      (drawn) =>
        before.find((one) => one.canShow(drawn, scene)) ?? new TilesetModel(context, drawn, scene),
    );
    before.filter((one) => !this.models.includes(one)).forEach((one) => one.destroy());
    this.drape.draw(picture);
    this.models.forEach((one, at) => {
      one.show(tilesets[at]!, scene, tilesets[at]!.id === selectedLayer);
      one.drape(this.drape.layer);
    });
  }

  pick(x: number, y: number): boolean {
    const { scene, camera, listener } = this.context;
    const point = new Cartesian2(x, y);
    const feature: unknown = this.models.length > 0 && scene.pick(point);
    if (!(feature instanceof Cesium3DTileFeature)) return false;

    const model = this.models.find(({ primitive }) => primitive === feature.tileset);
    if (!model) return false;

    // What can be seen through has no depth to pick.
    const { id, source } = model.drawn;
    const hit = source.style.opacity === 1 ? scene.pickPosition(point) : undefined;
    const place = hit && Cartographic.fromCartesian(hit);
    const { latitude, longitude } = place
      ? { latitude: degrees(place.latitude), longitude: degrees(place.longitude) }
      : (camera.groundAt(x, y) ?? camera.pose);
    const properties = propertiesOf(feature);

    model.mark(feature);
    listener.pickedInTileset(id, {
      index: feature.featureId,
      kind: 'polygon',
      latitude,
      longitude,
      bbox: [longitude, latitude, longitude, latitude],
      title: titleOf(properties, source.style.label),
      properties,
    });

    return true;
  }
}
