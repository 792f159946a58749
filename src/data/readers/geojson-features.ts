import { KasugaiError } from '../../errors.ts';
import { ObjectAttributes } from '../attributes.ts';
import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { isGeometryType } from '../geometry/builder.ts';
import { excerpt, isEmpty, isRecord, textOf } from '../values.ts';
import { definitionOf } from './crs-definition.ts';
import { isWgs84, projectionOf } from './crs.ts';
import { Features } from './features.ts';
import type { Numbering } from './findings.ts';

const MEMBERS = new Set(['type', 'id', 'geometry', 'properties', 'bbox', 'crs']);

const REASONS = {
  properties: {
    en: '"properties" is not an object and was ignored',
    ja: 'properties がオブジェクトではないため無視しました',
  },
  outside: {
    en: 'there is no "properties", and the members outside it were ignored',
    ja: 'properties がなく、その外側にある項目は無視しました',
  },
};

export function isFeature(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false;

  return value.type === 'Feature' || isGeometryType(value.type) || isRecord(value.geometry);
}

export function notGeoJson(found: unknown): KasugaiError {
  const shown = excerpt(textOf(found));

  return new KasugaiError('invalidData', {
    en: `This is JSON but not GeoJSON: expected a FeatureCollection, a Feature or a geometry, and found ${shown}`,
    ja: `JSON ですが GeoJSON ではありません。FeatureCollection、Feature、図形のいずれかが必要です（内容：${shown}）。`,
  });
}

export function isSameSystem(one: unknown, other: unknown): boolean {
  return isWgs84(one) ? isWgs84(other) : definitionOf(one).name === definitionOf(other).name;
}

function ownSystem(item: unknown): unknown {
  if (!isRecord(item)) return undefined;

  return item.crs ?? (isRecord(item.geometry) ? item.geometry.crs : undefined);
}

function mixedSystems(first: unknown, other: unknown): KasugaiError {
  const [a, b] = [first, other].map((crs) => excerpt(definitionOf(crs ?? 'WGS 84').name));

  return new KasugaiError('unsupported', {
    en: `The features are in different coordinate systems (${a} and ${b}). Convert them to one.`,
    ja: `地物ごとに座標系が異なります（${a} と ${b}）。ひとつの座標系に変換してください。`,
  });
}

/** Takes the items of a JSON file, batch by batch. */
export interface Items {
  readonly count: number;
  add(item: unknown, place?: number): void;
  finish(): Dataset | Promise<Dataset>;
}

/** Features, or geometries that stand for them. */
class FeatureItems implements Items {
  private readonly attributes = new ObjectAttributes();

  /** `system` is what a feature that names its own must agree with; absent, it is not asked. */
  constructor(
    private readonly features: Features,
    private readonly system?: { crs: unknown },
  ) {}

  get count(): number {
    return this.features.count;
  }

  add(item: unknown, place = this.count + 1): void {
    const { features } = this;
    if (features.rangeError) return;

    const feature = isRecord(item) ? item : { geometry: item };
    const isBare = feature.type !== 'Feature' && isGeometryType(feature.type);
    const { id, properties } = feature;

    this.checkSystem(ownSystem(item));
    features.add(isBare ? feature : feature.geometry, id, place);
    if (isRecord(properties)) return this.attributes.add(properties);

    this.attributes.add({});
    // PHP writes an empty object as [].
    if (!['', '[]'].includes(textOf(properties))) features.findings.note(REASONS.properties, place);
    if (
      properties === undefined &&
      !isBare &&
      Object.keys(feature).some((key) => !MEMBERS.has(key))
    ) {
      features.findings.note(REASONS.outside, place);
    }
  }

  /** Programs write these files, so one position out of range means that all are wrong. */
  finish(): Dataset {
    if (this.features.rangeError) throw this.features.rangeError;

    return this.features.finish(this.attributes);
  }

  private checkSystem(own: unknown): void {
    const { system } = this;
    if (!own || !system || isSameSystem(own, system.crs)) return;

    throw mixedSystems(system.crs, own);
  }
}

/** Plain objects, which are the rows of a table. */
class RowItems implements Items {
  count = 0;
  private readonly attributes = new ObjectAttributes();

  constructor(private readonly options: ReadOptions) {}

  add(item: unknown): void {
    if (!isRecord(item)) throw notGeoJson(item);

    this.attributes.add(item);
    this.count++;
  }

  async finish(): Promise<Dataset> {
    const { placeTable } = await import('./place-table.ts');

    return placeTable(this.attributes, this.count, this.options);
  }
}

/** For features in the system `declared`, else in that of the first. `crs=` overrides both. */
export async function featureItems(
  first: unknown,
  declared: unknown,
  options: ReadOptions,
  numbering?: Numbering,
): Promise<Items> {
  const crs = options.crs || (isEmpty(declared) ? ownSystem(first) : declared);
  const features = new Features(await projectionOf(crs), numbering);

  return new FeatureItems(features, options.crs ? undefined : { crs });
}

/** For a list that may hold features or plain rows, judged by the items that it begins with. */
export async function listItems(start: unknown[], options: ReadOptions, numbering?: Numbering) {
  const isRow = (item: unknown) =>
    !isFeature(item) ||
    !(item.type === 'Feature' || isGeometryType(item.type) || 'properties' in item);

  return start.length > 0 && start.every(isRow)
    ? new RowItems(options)
    : featureItems(start[0], undefined, options, numbering);
}
