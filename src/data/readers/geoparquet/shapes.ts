import type { Dataset } from '../../dataset.ts';
import type { Outline } from '../../geometry/outline.ts';
import { POINT } from '../../geometry/shapes.ts';
import type { ToLonLat } from '../../geometry/vertices.ts';
import { checkInflated } from '../binary/limits.ts';
import { Outlines } from '../binary/outlines.ts';
import type { DataFile } from '../file.ts';
import { Wkb } from '../wkb.ts';
import { PARQUET, type Group } from './footer.ts';
import { GeoArrow } from './geo-arrow.ts';
import type { GeoColumn } from './geo.ts';
import type { Pages } from './pages.ts';

const STRAIGHT_EDGES = {
  en: 'The edges of these shapes follow the globe in the file, and are drawn straight in longitude and latitude. Only long ones differ.',
  ja: 'ファイル上は球面に沿った辺を、経度・緯度上の直線として描いています。違いが出るのは長い辺だけです。',
};

/** Gives the geometry of one row after another. */
interface Rows {
  next(): Outline | undefined;
}

class WkbRows implements Rows {
  private readonly cells: (Uint8Array | null)[];
  private view: DataView = new DataView(new ArrayBuffer(0));
  private row = 0;

  /** `total` counts the bytes of all groups: a dictionary can repeat one large shape at no cost. */
  constructor(pages: Pages, group: Group, { node }: GeoColumn, total: { bytes: number }) {
    if (node.element.type !== 'BYTE_ARRAY') throw PARQUET.damaged('its WKB column is not binary');

    this.cells = ([] as unknown[]).concat(...pages.stored(group, node).data) as Uint8Array[];
    for (const cell of this.cells) total.bytes += cell?.length ?? 0;
    checkInflated(total.bytes);
  }

  next(): Outline | undefined {
    const cell = this.cells[this.row++];
    if (!cell?.length) return undefined;
    if (cell.buffer !== this.view.buffer) this.view = new DataView(cell.buffer);

    return new Wkb(this.view, cell.byteOffset, cell.byteOffset + cell.length);
  }
}

export async function shapesOf(
  file: DataFile,
  { pages, groups }: { pages: Pages; groups: Group[] },
  geo: GeoColumn,
  toLonLat?: ToLonLat,
): Promise<Omit<Dataset, 'attributes'>> {
  const outlines = new Outlines(file.signal, toLonLat);
  const isWkb = geo.encoding.toUpperCase() === 'WKB';
  const total = { bytes: 0 };

  for (const group of groups) {
    const rows: Rows = isWkb
      ? new WkbRows(pages, group, geo, total)
      : new GeoArrow(pages, group, geo);

    for (let row = 0; row < group.rowCount; row++) {
      if (outlines.isTurnOver) await outlines.pause();
      outlines.add(rows.next(), group.ordinal + row);
    }
  }

  const read = outlines.finish();
  const isBent = geo.isSpherical && read.shapes.arrays.partKinds.some((kind) => kind !== POINT);

  return {
    ...read,
    geometryName: geo.node.element.name,
    warnings: [...geo.warnings, ...(isBent ? [STRAIGHT_EDGES] : []), ...read.warnings],
  };
}
