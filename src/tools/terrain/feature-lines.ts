/** The lines of one feature of a layer. */
import { sum } from 'd3-array';
import type { FeatureCollection, Geometry, Position as Coordinates } from 'geojson';
import type { Position } from '../../data/contract.ts';
import { KasugaiError } from '../../errors.ts';
import type { Layer } from '../../project/model.ts';
import type { ToolContext } from '../tool.ts';

const MAX_VERTICES = 100_000;
const MAX_PARTS = 500;
/** A track comes with its waypoints. In a larger layer, the line must be named by its index. */
const MAX_SEARCHED_FEATURES = 2_000;

/** A polygon gives its outline. */
function linesIn(geometry: Geometry | null): Coordinates[][] {
  switch (geometry?.type) {
    case 'LineString':
      return [geometry.coordinates];
    case 'MultiLineString':
      return geometry.coordinates;
    case 'Polygon':
      return geometry.coordinates.slice(0, 1);
    case 'MultiPolygon':
      return geometry.coordinates.flatMap((rings) => rings.slice(0, 1));
    case 'GeometryCollection':
      return geometry.geometries.flatMap(linesIn);
    default:
      return [];
  }
}

/** Without `index`, the layer must have only one line. */
export async function linesOf(
  layer: Layer,
  index: number | undefined,
  { layers, signal }: ToolContext,
): Promise<{ title: string; lines: Position[][] }> {
  const { title, file } = await layers.read(layer, signal, async ({ engine, key, info, style }) => {
    if (index === undefined) {
      const count = info.counts.line + info.counts.polygon;
      if (count > 1 || (count === 1 && info.featureCount > MAX_SEARCHED_FEATURES)) {
        throw new KasugaiError('ambiguous', {
          en: `"${layer.title}" has ${info.featureCount} features. Give the "index" of one line, which vectorSearch and findNearest tell.`,
          ja: `「${layer.title}」には地物が ${info.featureCount} 件あります。線を 1 つ指定してください。`,
        });
      }

      return { title: '', file: await engine.toGeoJson(key, count && MAX_SEARCHED_FEATURES) };
    }

    const { title } = await engine.feature(key, index, style.label);
    const own = `${key}/line`;
    // Sent together, so that no other call comes between them.
    const [, file] = await Promise.all([
      engine.subset(own, key, Uint32Array.of(index)),
      engine.toGeoJson(own),
      engine.drop(own),
    ]);

    return { title, file };
  });

  const { features } = JSON.parse(await file.text()) as FeatureCollection;
  const lines = features.flatMap(({ geometry }) => linesIn(geometry));
  if (lines.length === 0) {
    throw new KasugaiError('invalidArguments', {
      en: `That is not a line, in "${layer.title}". For one place, use getElevation.`,
      ja: `「${layer.title}」の指定された地物は線ではありません。`,
    });
  }
  if (lines.length > MAX_PARTS || sum(lines, ({ length }) => length) > MAX_VERTICES) {
    throw new KasugaiError('tooLarge', {
      en: `The line has more than ${MAX_VERTICES} vertices or ${MAX_PARTS} parts. Give "points" along it.`,
      ja: `線の頂点数（${MAX_VERTICES}）またはパート数（${MAX_PARTS}）が上限を超えています。`,
    });
  }

  return {
    title: title.trim() || layer.title,
    lines: lines.map((line) => line.map(([x, y]) => ({ longitude: x!, latitude: y! }))),
  };
}
