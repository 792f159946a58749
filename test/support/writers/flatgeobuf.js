/** The library's serialiser writes features. It writes no index, and no system but by its code. */
import { Builder } from 'flatbuffers';
import { magicbytes } from 'flatgeobuf/lib/mjs/constants.js';
import { Column } from 'flatgeobuf/lib/mjs/flat-geobuf/column.js';
import { ColumnType } from 'flatgeobuf/lib/mjs/flat-geobuf/column-type.js';
import { Crs } from 'flatgeobuf/lib/mjs/flat-geobuf/crs.js';
import { Feature } from 'flatgeobuf/lib/mjs/flat-geobuf/feature.js';
import { Header } from 'flatgeobuf/lib/mjs/flat-geobuf/header.js';
import { buildFeature } from 'flatgeobuf/lib/mjs/generic/feature.js';
import { mapColumn } from 'flatgeobuf/lib/mjs/generic/featurecollection.js';
import { parseGC, parseGeometry } from 'flatgeobuf/lib/mjs/geojson/geometry.js';
import { generateLevelBounds, NODE_ITEM_BYTE_LEN } from 'flatgeobuf/lib/mjs/packedrtree.js';
import { boxOf } from './boxes.js';
import { WKB_TYPES } from './wkb.js';

const NODE_SIZE = 16;

function headerOf({ columns, geometryType, count, isIndexed, code, wkt }) {
  const builder = new Builder();
  const tables = columns.map(({ name, type }) => {
    const text = builder.createString(name);

    Column.startColumn(builder);
    Column.addName(builder, text);
    Column.addType(builder, type);

    return Column.endColumn(builder);
  });
  const list = Header.createColumnsVector(builder, tables);
  const definition = wkt ? builder.createString(wkt) : 0;
  const crs = code || wkt ? Crs.createCrs(builder, 0, code ?? 0, 0, 0, definition, 0) : 0;

  Header.startHeader(builder);
  Header.addCrs(builder, crs);
  Header.addColumns(builder, list);
  Header.addGeometryType(builder, geometryType);
  Header.addFeaturesCount(builder, BigInt(count));
  Header.addIndexNodeSize(builder, isIndexed ? NODE_SIZE : 0);
  builder.finishSizePrefixed(Header.endHeader(builder));

  return builder.asUint8Array();
}

function treeOf(leaves, records) {
  const levels = generateLevelBounds(leaves.length, NODE_SIZE);
  const tree = Buffer.alloc(levels[0][1] * NODE_ITEM_BYTE_LEN);
  let boxes = leaves;
  let offset = 0;

  for (const [level, [start]] of levels.entries()) {
    for (const [node, box] of boxes.entries()) {
      const at = (start + node) * NODE_ITEM_BYTE_LEN;
      const target = level > 0 ? levels[level - 1][0] + node * NODE_SIZE : offset;

      box.forEach((edge, side) => tree.writeDoubleLE(edge, at + side * 8));
      tree.writeUInt32LE(target, at + 32);
      if (level === 0) offset += records[node].length;
    }

    const below = boxes;
    boxes = Array.from({ length: Math.ceil(below.length / NODE_SIZE) }, (_, node) =>
      boxOf(below.slice(node * NODE_SIZE, (node + 1) * NODE_SIZE)),
    );
  }

  return tree;
}

function recordOf({ geometry, parsed, properties }, columns) {
  if (geometry || parsed) {
    const shape = parsed ?? (geometry.geometries ? parseGC(geometry) : parseGeometry(geometry));

    return Buffer.from(buildFeature(shape, properties, { columns }));
  }

  const builder = new Builder();
  Feature.startFeature(builder);
  builder.finishSizePrefixed(Feature.endFeature(builder));

  return builder.asUint8Array();
}

/**
 * A FlatGeobuf file of any iterable of GeoJSON features, in their order. One may have `parsed`, the library's form,
 * in place of a geometry. `types` names the column type of a field, such as `Long`.
 */
export function flatGeobufOf(features, { types = {}, isIndexed = true, ...header } = {}) {
  const [records, boxes, kinds] = [[], [], new Set()];
  let columns;

  for (const feature of features) {
    const { geometry, properties } = feature;

    columns ??= Object.keys(properties).map((name) =>
      types[name] ? { name, type: ColumnType[types[name]] } : mapColumn(properties, name),
    );
    records.push(recordOf(feature, columns));
    boxes.push(boxOf(geometry));
    kinds.add(geometry?.type);
  }

  const geometryType = kinds.size === 1 ? Math.max(WKB_TYPES.indexOf([...kinds][0]), 0) : 0;

  return Buffer.concat([
    magicbytes,
    headerOf({ columns: columns ?? [], geometryType, count: records.length, isIndexed, ...header }),
    ...(isIndexed && records.length > 0 ? [treeOf(boxes, records)] : []),
    Buffer.concat(records),
  ]);
}
