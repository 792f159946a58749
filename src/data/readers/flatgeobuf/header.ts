import type { Crs } from 'flatgeobuf/lib/mjs/flat-geobuf/crs.js';
import { Header as Table } from 'flatgeobuf/lib/mjs/flat-geobuf/header.js';
import { calcTreeSize } from 'flatgeobuf/lib/mjs/packedrtree.js';
import { KasugaiError } from '../../../errors.ts';
import { freeName } from '../merge-tables.ts';
import { Flat, FLATGEOBUF } from './flat.ts';

export const MAGIC_BYTES = 8;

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

function systemsOf(crs: Crs): string[] {
  const code = crs.code() || crs.codeString();
  const systems = [code && `${crs.org() || 'EPSG'}:${code}`, crs.wkt()].flatMap((one) => one || []);

  return systems.length > 0 ? systems : [crs.name() ?? ''];
}

function columnsOf(header: Table): Header['columns'] {
  const names = new Set<string>();
  const columns = [];

  for (let place = 0; place < header.columnsLength(); place++) {
    const column = header.columns(place)!;
    const name = freeName(column.name() ?? '', (taken) => names.has(taken));

    names.add(name);
    columns.push({ name, type: column.type() });
  }

  return columns;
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
    const header = Table.getSizePrefixedRootAsHeader(flat.at(MAGIC_BYTES));
    const crs = header.crs();
    const featureCount = Number(header.featuresCount());
    const nodeSize = featureCount && header.indexNodeSize();

    return {
      geometryType: header.geometryType(),
      columns: columnsOf(header),
      featureCount,
      nodeSize,
      systems: crs ? systemsOf(crs) : [],
      indexStart,
      featuresStart: indexStart + (nodeSize && calcTreeSize(featureCount, nodeSize)),
    };
  });
}
