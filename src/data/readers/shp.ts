import { KasugaiError } from '../../errors.ts';
import { Type, type Outline, type Pen } from '../geometry/outline.ts';
import { MalformedGeometry } from '../geometry/vertices.ts';
import { polygonsOf, type Path, type Points } from './shp-rings.ts';

const HEADER = { bytes: 100, code: 9994, length: 24 };
/** Lengths and offsets count 16-bit words. */
const WORD = 2;
const RECORD = { header: 8, length: 4 };
const INT = 4;
const DOUBLE = 8;
const XY = 2 * DOUBLE;
/** The type and the bounding box. */
const SHAPE_HEAD = INT + 2 * XY;
/** Adding 10 to a type gives it heights, and adding 20 measures. */
const SHAPE = { none: 0, point: 1, line: 3, polygon: 5, multiPoint: 8, step: 10, multiPatch: 31 };
/** The format's mark for "no data". */
const NO_DATA = -1e38;

export function damaged(part: string): KasugaiError {
  return new KasugaiError('invalidData', {
    en: `The ${part} file is cut short or damaged.`,
    ja: `${part} ファイルが途中で切れているか、壊れています。`,
  });
}

export function isShp(bytes: Uint8Array): boolean {
  const { buffer, byteOffset, length } = bytes;

  return length >= HEADER.bytes && new DataView(buffer, byteOffset).getInt32(0) === HEADER.code;
}

function viewOf(bytes: Uint8Array, part: string): DataView {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!isShp(bytes) || view.getUint32(HEADER.length) * WORD > bytes.length) throw damaged(part);

  return view;
}

/** One record of a .shp file, which lies from `start` up to `end`. */
class Shape implements Outline, Points {
  private xy = 0;
  /** 0 if there are no heights. */
  private z = 0;

  constructor(
    private readonly view: DataView,
    private readonly start: number,
    private readonly end: number,
  ) {}

  get isMultiPatch(): boolean {
    return this.type === SHAPE.multiPatch;
  }

  get isNull(): boolean {
    return this.type === SHAPE.none;
  }

  x = (vertex: number) => this.view.getFloat64(this.xy + vertex * XY, true);
  y = (vertex: number) => this.view.getFloat64(this.xy + vertex * XY + DOUBLE, true);

  trace(pen: Pen): void {
    const { start } = this;
    const kind = this.type % SHAPE.step;

    if (kind === SHAPE.point) {
      this.locate(start + INT, 1, 0);
      this.part(pen, Type.Point, [[0, this.x(0) > NO_DATA ? 1 : 0]]);
    } else if (kind === SHAPE.multiPoint) {
      const count = this.count(start + SHAPE_HEAD);

      this.locate(start + SHAPE_HEAD + INT, count, XY);
      pen.open(Type.MultiPoint);
      for (let at = 0; at < count; at++) this.part(pen, Type.Point, [[at, at + 1]]);
      pen.close();
    } else if (kind === SHAPE.line) {
      const lines = this.paths().map((path) => [path]);

      this.parts(pen, Type.LineString, Type.MultiLineString, lines);
    } else if (kind === SHAPE.polygon) {
      this.parts(pen, Type.Polygon, Type.MultiPolygon, polygonsOf(this.paths(), this));
    } else {
      throw new MalformedGeometry();
    }
  }

  private get type(): number {
    return this.end - this.start < INT ? SHAPE.none : this.view.getUint32(this.start, true);
  }

  private count(at: number): number {
    if (at + INT > this.end) throw new MalformedGeometry();

    return this.view.getUint32(at, true);
  }

  /** The heights follow the positions, after `gap` bytes that hold their range. */
  private locate(at: number, count: number, gap: number): void {
    const z = at + count * XY + gap;
    if (z - gap > this.end) throw new MalformedGeometry();

    this.xy = at;
    this.z = Math.floor(this.type / SHAPE.step) === 1 && z + count * DOUBLE <= this.end ? z : 0;
  }

  private paths(): Path[] {
    const at = this.start + SHAPE_HEAD;
    const [partCount, vertexCount] = [this.count(at), this.count(at + INT)];
    const starts = at + 2 * INT;
    const paths: Path[] = [];

    this.locate(starts + partCount * INT, vertexCount, XY);
    for (let part = 0; part < partCount; part++) {
      const first = this.count(starts + part * INT);
      const end = part + 1 < partCount ? this.count(starts + (part + 1) * INT) : vertexCount;
      if (end < first || end > vertexCount) throw new MalformedGeometry();

      if (end > first) paths.push([first, end]);
    }

    return paths;
  }

  private parts(pen: Pen, single: number, multi: number, parts: Path[][]): void {
    if (parts.length === 1) return this.part(pen, single, parts[0]!);

    pen.open(multi);
    for (const paths of parts) this.part(pen, single, paths);
    pen.close();
  }

  private part(pen: Pen, type: number, paths: Path[]): void {
    const { view, z } = this;

    pen.open(type);
    for (const [first, end] of paths) {
      for (let at = first; at < end; at++) {
        const height = z ? view.getFloat64(z + at * DOUBLE, true) : NaN;

        pen.vertex(this.x(at), this.y(at), height > NO_DATA ? height : NaN);
      }
      pen.endRing();
    }
    pen.close();
  }
}

/** The shapes of a .shp file. An edited file has gaps and stale records, which its index skips. */
export function* shapesOf(shp: Uint8Array, shx?: Uint8Array): Iterable<Shape> {
  const view = viewOf(shp, '.shp');
  const index = shx && viewOf(shx, '.shx');
  const listEnd = (index ?? view).getUint32(HEADER.length) * WORD;
  let room = shp.length;

  for (let at = HEADER.bytes; at < listEnd;) {
    if (at + RECORD.header > listEnd) throw damaged(index ? '.shx' : '.shp');

    const start = (index ? index.getUint32(at) * WORD : at) + RECORD.header;
    if (start > shp.length) throw damaged('.shp');

    const length = view.getUint32(start - RECORD.header + RECORD.length) * WORD;
    // Records that overlap would make more shapes than the file has bytes for.
    if (start + length > shp.length || (room -= length) < 0) throw damaged('.shp');

    yield new Shape(view, start, start + length);
    at += RECORD.header + (index ? 0 : length);
  }
}
