import { feature } from 'topojson-client';
import { KasugaiError } from '../../errors.ts';
import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { excerpt, isRecord, textOf } from '../values.ts';
import { featureItems } from './geojson-features.ts';
import { jsonText, parseOrExplain } from './json.ts';
import { checkNesting } from './nesting.ts';
import { readTables } from './read-tables.ts';
import type { Reader } from './reader.ts';

/** An arc can be used any number of times, so a small file can stand for a huge one. */
const MAX_VERTICES = 20_000_000;

type Topology = Parameters<typeof feature>[0];

/** The vertices that a geometry, or a list of geometries or of arc numbers, stands for. */
function verticesOf(value: unknown, arcs: unknown[][], depth = 0): number {
  checkNesting(depth);
  if (typeof value === 'number') return arcs[value < 0 ? ~value : value]?.length ?? 0;
  if (isRecord(value)) return verticesOf(value.arcs ?? value.geometries, arcs, depth + 1);
  if (!Array.isArray(value)) return 0;

  return value.reduce((sum: number, item) => sum + verticesOf(item, arcs, depth + 1), 0);
}

function featureOf(topology: Topology, object: unknown): unknown {
  if (!isRecord(object)) return object;

  const { id, properties, type } = object;
  let geometry: unknown = null;

  try {
    if (type) {
      // A collection that is not at the top is the geometry of one feature.
      const geometries = [object] as never;
      const collection = feature(topology, { type: 'GeometryCollection', geometries });

      geometry = collection.features[0]!.geometry ?? {};
    }
  } catch {
    geometry = {};
  }

  return { type: 'Feature', id, properties, geometry };
}

export function readTopology(document: unknown, options: ReadOptions): Promise<Dataset> {
  if (!isRecord(document) || !isRecord(document.objects)) {
    const found = excerpt(textOf(document));

    throw new KasugaiError('invalidData', {
      en: `This is JSON but not TopoJSON, which has "objects" (found ${found}). If it is GeoJSON, give the layer format=geojson.`,
      ja: `JSON ですが、objects がないため TopoJSON ではありません（内容：${found}）。GeoJSON であれば format=geojson を指定してください。`,
    });
  }

  const arcs = Array.isArray(document.arcs) ? (document.arcs as unknown[][]) : [];
  const topology = { ...document, arcs } as unknown as Topology;
  if (verticesOf(Object.values(document.objects), arcs) > MAX_VERTICES) {
    const limit = MAX_VERTICES.toLocaleString('en');

    throw new KasugaiError('tooLarge', {
      en: `The shapes have more than the limit of ${limit} vertices. Split the file, or simplify them.`,
      ja: `頂点の数が上限の ${limit} 個を超えています。ファイルを分割するか、図形を簡略化してください。`,
    });
  }

  const tables = Object.entries(document.objects).map(([name, object]) => ({
    name,
    async read() {
      const items = await featureItems(undefined, document.crs, options);
      const members = isRecord(object) && object.geometries;

      for (const one of Array.isArray(members) ? members : [object]) {
        items.add(featureOf(topology, one));
      }

      return items.finish();
    },
  }));

  return readTables(tables, options);
}

export const read: Reader = async (file, options) => {
  let text = '';

  for await (const piece of jsonText(file)) text += piece;

  return readTopology(parseOrExplain(text), options);
};
