import type { Geometry, Position } from 'geojson';
import { parseShp } from 'shpjs';
import { KasugaiError } from '../../errors.ts';
import { viewOf } from './binary/cells.ts';
import { polygonsOf } from './shp-rings.ts';

const HEADER = { bytes: 100, code: 9994, length: 24, type: 32 };
/** Lengths and offsets count 16-bit words. */
const WORD = 2;
const RECORD = { header: 8, length: 4 };
const INT = 4;
/** Places in a record that has parts or points to count, and in one that has a single point. */
const COUNTED = { count: 44, starts: 52, onlyHeight: 80 };
/** Adding 10 to a type gives it heights, and adding 20 measures. */
const SHAPE = { none: 0, line: 3, polygon: 5, step: 10, multiPointZ: 18, multiPatch: 31 };
/** The format's mark for "no data". */
const NO_DATA = -1e38;

type Shape = Geometry | null | 'multiPatch' | 'malformed';

export function damaged(part: string): KasugaiError {
  return new KasugaiError('invalidData', {
    en: `The ${part} file is cut short or damaged.`,
    ja: `${part} ファイルが途中で切れているか、壊れています。`,
  });
}

export function isShp(bytes: Uint8Array): boolean {
  return bytes.length >= HEADER.bytes && viewOf(bytes).getInt32(0) === HEADER.code;
}

function checkedView(bytes: Uint8Array, part: string): DataView {
  const view = viewOf(bytes);
  if (!isShp(bytes) || view.getUint32(HEADER.length) * WORD > bytes.length) throw damaged(part);

  return view;
}

/** Parts that overlap would make more vertices than the record has bytes for. */
function hasOrderedParts(file: DataView): boolean {
  const int = (at: number) => file.getInt32(HEADER.bytes + at, true);

  for (let part = 1; part < int(COUNTED.count); part++) {
    const at = COUNTED.starts + part * INT;

    if (int(at) < (part > 1 ? int(at - INT) : 0)) return false;
  }

  return true;
}

function dropMissingHeights(positions: Position[]): void {
  for (const position of positions) if (!(position[2]! > NO_DATA)) position.length = 2;
}

/**
 * Of a .shp file of one record. Polygons are read as lines, because shpjs gives a hole to any
 * outline whose box holds it, and drops a ring that it cannot place.
 */
function geometryOf(file: DataView, type: number): Geometry | null {
  const kind = type % SHAPE.step;
  const isPolygon = kind === SHAPE.polygon;
  if ((isPolygon || kind === SHAPE.line) && !hasOrderedParts(file)) throw new RangeError();

  // shpjs looks in the wrong place for the height of a MultiPoint's only point.
  const isLone =
    type === SHAPE.multiPointZ && file.getInt32(HEADER.bytes + COUNTED.count, true) === 1;
  const readAs = isLone ? kind : isPolygon ? type - SHAPE.polygon + SHAPE.line : type;

  file.setInt32(HEADER.type, readAs, true);
  const [shape] = parseShp(file);
  if (!shape || (shape.type === 'Point' && !(shape.coordinates[0]! > NO_DATA))) return null;

  const paths =
    shape.type === 'MultiLineString'
      ? shape.coordinates
      : [shape.type === 'Point' ? [shape.coordinates] : shape.coordinates];

  if (isLone) paths[0]![0]!.push(file.getFloat64(HEADER.bytes + COUNTED.onlyHeight, true));
  if (type > SHAPE.step) paths.forEach(dropMissingHeights);

  return isPolygon
    ? polygonsOf(paths)
    : ({ type: shape.type, coordinates: shape.coordinates } as Geometry);
}

function shapeOf(file: DataView): Shape {
  const start = HEADER.bytes + RECORD.header;
  const type = file.byteLength < start + INT ? SHAPE.none : file.getUint32(start, true);
  if (type === SHAPE.none) return null;
  if (type === SHAPE.multiPatch) return 'multiPatch';

  try {
    return geometryOf(file, type);
  } catch {
    return 'malformed';
  }
}

/**
 * The shapes of a .shp file. An edited file has gaps and stale records, which only its index skips,
 * so shpjs is handed each record as a file of its own.
 */
export function* shapesOf(shp: Uint8Array, shx?: Uint8Array): Iterable<Shape> {
  const view = checkedView(shp, '.shp');
  const index = shx && checkedView(shx, '.shx');
  const listEnd = (index ?? view).getUint32(HEADER.length) * WORD;
  let file = new Uint8Array();
  let room = shp.length;

  for (let at = HEADER.bytes; at < listEnd;) {
    if (at + RECORD.header > listEnd) throw damaged(index ? '.shx' : '.shp');

    const start = (index ? index.getUint32(at) * WORD : at) + RECORD.header;
    if (start > shp.length) throw damaged('.shp');

    const length = view.getUint32(start - RECORD.header + RECORD.length) * WORD;
    // Records that overlap would make more shapes than the file has bytes for.
    if (start + length > shp.length || (room -= length) < 0) throw damaged('.shp');

    const size = HEADER.bytes + RECORD.header + length;
    if (size > file.length) file = new Uint8Array(size);

    file.set(shp.subarray(start - RECORD.header, start + length), HEADER.bytes);
    yield shapeOf(new DataView(file.buffer, 0, size));
    at += RECORD.header + (index ? 0 : length);
  }
}
