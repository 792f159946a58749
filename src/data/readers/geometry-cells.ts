import type { Column } from '../attributes.ts';
import { isGeometryType, type Outcome, type ShapesBuilder } from '../geometry/builder.ts';
import { excerpt, isEmpty, isRecord, textOf } from '../values.ts';
import { binaryCell, viewOf } from './binary/cells.ts';
import { WGS_84 } from './crs-definition.ts';
import { NO_GEOMETRY } from './findings.ts';
import type { Placer } from './placer.ts';
import { addWkb, EWKB } from './wkb.ts';
import { geometryOfWkt, WKT_START } from './wkt.ts';

/** The byte order and a type code, as hexadecimal digits. PostgreSQL writes `\x` before them. */
const HEX_WKB_START =
  /^(\\x|0x)?(01[\da-f]{2}0[\da-f]00[\da-f]0|00[\da-f]0000[\da-f]{3})[\da-f]{8}/i;
const JSON_START = /^\s*\{\s*"(type|coordinates|geometry|geometries|crs|bbox)"/;
const WKB_HEADER_BYTES = 9;
const WKB_TYPE_AT = 1;
const WKB_SRID_AT = 5;
const HEX = 16;

const OTHER_SYSTEM = {
  en: 'not on the map, because its SRID differs from that of the first geometry',
  ja: '最初の図形と SRID が異なるため表示していません',
};

function bytesOfHex(text: string): Uint8Array {
  const digits = text.replace(/^(\\x|0x)/i, '');
  const length = /[^\da-f]/i.test(digits) ? 0 : digits.length >> 1;

  return new Uint8Array(length).map((_, at) => parseInt(digits.slice(2 * at, 2 * at + 2), HEX));
}

/** Judges by the start of a value, so one that is broken further on still counts. */
export function looksLikeGeometry(cell: unknown): boolean {
  if (cell instanceof Uint8Array)
    return HEX_WKB_START.test(binaryCell(cell.subarray(0, WKB_HEADER_BYTES)));
  if (typeof cell !== 'string') return isRecord(cell) && isGeometryType(cell.type);

  return (
    WKT_START.test(cell) ||
    HEX_WKB_START.test(cell) ||
    (JSON_START.test(cell) && cell.includes('"coordinates"'))
  );
}

/** The EPSG code that extended WKB or WKT carries; 0 if it has none. */
function sridOf(cell: unknown): number {
  if (typeof cell === 'string') {
    return HEX_WKB_START.test(cell)
      ? sridOf(bytesOfHex(cell.slice(0, 2 * WKB_HEADER_BYTES + 2)))
      : Number(/^\s*SRID=(\d+);/i.exec(cell)?.[1] ?? 0);
  }
  if (!(cell instanceof Uint8Array) || cell.length < WKB_HEADER_BYTES) return 0;

  const view = viewOf(cell);
  const isLittleEndian = cell[0] === 1;
  const hasSrid = view.getUint32(WKB_TYPE_AT, isLittleEndian) & EWKB.srid;

  return hasSrid ? view.getUint32(WKB_SRID_AT, isLittleEndian) : 0;
}

/** The coordinate system that a geometry names for itself. */
export function systemOf(cell: unknown): unknown {
  const geometry = typeof cell === 'string' && JSON_START.test(cell) ? parse(cell) : cell;

  return sridOf(cell) || (isRecord(geometry) ? geometry.crs : undefined);
}

/** What is not valid comes back as a value that the builder refuses. */
function parse(text: string): unknown {
  try {
    return /^\s*\{/.test(text) ? JSON.parse(text) : geometryOfWkt(text);
  } catch {
    return {};
  }
}

function add(builder: ShapesBuilder, cell: unknown): Outcome {
  if (isEmpty(cell)) return builder.add(null);
  if (cell instanceof Uint8Array) return addWkb(builder, cell);
  if (typeof cell === 'string' && HEX_WKB_START.test(cell)) {
    return addWkb(builder, bytesOfHex(cell.trim()));
  }

  const value = typeof cell === 'string' ? parse(cell) : cell;

  return builder.add(isRecord(value) && value.type === 'Feature' ? value.geometry : value);
}

/** Reads WKB, as bytes or hexadecimal, WKT, and GeoJSON. `first` is the cell that set the system. */
export function geometryPlacer(column: Column, first: unknown): Placer {
  const srid = sridOf(first) || WGS_84;

  return {
    written(row) {
      const cell = column(row);

      return excerpt(cell instanceof Uint8Array ? binaryCell(cell.subarray(0, HEX)) : textOf(cell));
    },

    place(row, builder) {
      const cell = column(row);
      if (first !== undefined && (sridOf(cell) || srid) !== srid) {
        builder.addUnplaced();

        return { reason: OTHER_SYSTEM };
      }

      const outcome = add(builder, cell);
      if (outcome === 'placed' || outcome === 'quoted') return undefined;

      return { reason: NO_GEOMETRY[outcome], isQuoted: outcome === 'malformed' };
    },
  };
}
