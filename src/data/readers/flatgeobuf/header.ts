import { calcTreeSize } from 'flatgeobuf/lib/mjs/packedrtree.js';
import { KasugaiError } from '../../../errors.ts';
import { freeName } from '../merge-tables.ts';
import { Flat, FLATGEOBUF } from './flat.ts';

export const MAGIC_BYTES = 8;

const HEADER = { type: 2, columns: 7, count: 8, nodeSize: 9, crs: 10 };
const COLUMN = { name: 0, type: 1 };
const CRS = { organization: 0, code: 1, name: 2, wkt: 4, codeText: 5 };
const DEFAULT_NODE_SIZE = 16;
const VERSION = { at: 3, current: 3 };

export interface Header {
  /** 0 if each feature has a type of its own. */
  geometryType: number;
  columns: { name: string; type: number }[];
  /** 0 if it is not known. */
  featureCount: number;
  /** 0 if there is no index. */
  nodeSize: number;
  /** For `projectionOf`. Empty if the file names no system. */
  systems: string[];
  indexStart: number;
  featuresStart: number;
}

function systemsOf(flat: Flat, crs: number): string[] {
  const field = flat.field(crs, CRS.code);
  const code = (field && flat.view.getInt32(field, true)) || flat.text(crs, CRS.codeText);
  const named = code ? `${flat.text(crs, CRS.organization) || 'EPSG'}:${code}` : '';
  const systems = [named, flat.text(crs, CRS.wkt)].filter(Boolean);

  return systems.length > 0 ? systems : [flat.text(crs, CRS.name)];
}

function columnsOf(flat: Flat, header: number): Header['columns'] {
  const names = new Set<string>();

  return flat.tables(header, HEADER.columns).map((column) => {
    const name = freeName(flat.text(column, COLUMN.name), (taken) => names.has(taken));
    names.add(name);

    return { name, type: flat.byte(column, COLUMN.type) };
  });
}

const otherVersion = (version: number) =>
  new KasugaiError('unsupported', {
    en: `The file is in version ${version} of FlatGeobuf, and only version ${VERSION.current} can be read. Export it again.`,
    ja: `FlatGeobuf のバージョン ${version} には対応していません。バージョン ${VERSION.current} で書き出し直してください。`,
  });

/** `bytes` are the start of a file. */
export function headerOf(bytes: Uint8Array): Header {
  const flat = new Flat(bytes);
  const indexStart = flat.endOf(MAGIC_BYTES);
  if (indexStart > bytes.length) throw FLATGEOBUF.cutShort();
  if (bytes[VERSION.at] !== VERSION.current) throw otherVersion(bytes[VERSION.at]!);

  return FLATGEOBUF.decoding(() => {
    const header = flat.root(MAGIC_BYTES);
    const count = flat.field(header, HEADER.count);
    const size = flat.field(header, HEADER.nodeSize);
    const crs = flat.child(header, HEADER.crs);
    const featureCount = count && Number(flat.view.getBigUint64(count, true));
    const nodeSize = featureCount && (size ? flat.view.getUint16(size, true) : DEFAULT_NODE_SIZE);

    return {
      geometryType: flat.byte(header, HEADER.type),
      columns: columnsOf(flat, header),
      featureCount,
      nodeSize,
      systems: crs ? systemsOf(flat, crs) : [],
      indexStart,
      featuresStart: indexStart + (nodeSize && calcTreeSize(featureCount, nodeSize)),
    };
  });
}
