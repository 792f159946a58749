/** Searches the packed Hilbert R-tree, one level and so one round of requests at a time. */
import { generateLevelBounds, NODE_ITEM_BYTE_LEN } from 'flatgeobuf/lib/mjs/packedrtree.js';
import type { Box } from '../../geometry/box.ts';
import { viewOf } from '../binary/cells.ts';
import type { Ranges } from '../ranges/ranges.ts';
import type { Span } from '../ranges/spans.ts';
import { FLATGEOBUF } from './flat.ts';
import type { Header } from './header.ts';

const NODE = { minX: 0, minY: 8, maxX: 16, maxY: 24, offset: 32 };
/** The boxes over fewer nodes are so coarse that a small view may meet most of them. */
const TELLING_NODES = 2048;

/** Neighbours, counted within their level, from `first` up to `end`. */
interface Nodes {
  first: number;
  end: number;
}

/** Features that follow each other in the file. */
export interface Run extends Span {
  /** The place of the first in the file. */
  ordinal: number;
  count: number;
}

const boxAt = (view: DataView, at: number): Box => ({
  minX: view.getFloat64(at + NODE.minX, true),
  minY: view.getFloat64(at + NODE.minY, true),
  maxX: view.getFloat64(at + NODE.maxX, true),
  maxY: view.getFloat64(at + NODE.maxY, true),
});

export class FlatTree {
  /** Where each level begins and ends, in nodes. The leaves come first. */
  private readonly levels: [number, number][];

  constructor(
    private readonly ranges: Ranges,
    private readonly header: Header,
  ) {
    this.levels = generateLevelBounds(header.featureCount, header.nodeSize);
  }

  /** The box around all features. */
  async box(): Promise<Box> {
    const root = this.spanOf(this.levels.length - 1, { first: 0, end: 1 });

    return boxAt(viewOf(await this.ranges.bytes(root)), 0);
  }

  /** Where the last feature begins. */
  async lastStart(): Promise<number> {
    const end = this.header.featureCount;

    return this.startOf(await this.ranges.bytes(this.spanOf(0, { first: end - 1, end })), 0);
  }

  /** Undefined as soon as it is plain that reading the whole file is no worse. */
  async search(meets: (box: Box) => boolean): Promise<Run[] | undefined> {
    const { ranges, header, levels } = this;
    let open: Nodes[] = [{ first: 0, end: 1 }];

    for (let level = levels.length - 1; level > 0; level--) {
      const below = levels[level - 1]![1] - levels[level - 1]![0];

      open = (await this.meeting(level, open, meets)).map(({ first, end }) => ({
        first: first * header.nodeSize,
        end: Math.min(end * header.nodeSize, below),
      }));

      const isTelling = level === 1 || below >= TELLING_NODES;
      if (isTelling && !ranges.isWorthwhile(open.map((nodes) => this.guess(nodes, below)))) return;
    }

    const leaves = await this.meeting(0, open, meets);
    const spans = leaves.map((nodes) => this.spanOf(0, nodes));
    const slice = await ranges.read(spans);
    const runs = leaves.map(({ first, end }, place) => {
      const bytes = slice(spans[place]!);
      const last = end < header.featureCount ? this.startOf(bytes, end - first) : ranges.size;

      return { ordinal: first, count: end - first, start: this.startOf(bytes, 0), end: last };
    });

    // The format lets features lie in another order than their leaves, though writers keep to it.
    const isInOrder = runs.every(
      ({ start, end }, at) => end > start && start >= (runs[at - 1]?.end ?? 0),
    );

    return isInOrder && ranges.isWorthwhile(runs) ? runs : undefined;
  }

  private async meeting(level: number, open: Nodes[], meets: (box: Box) => boolean) {
    const slice = await this.ranges.read(open.map((nodes) => this.spanOf(level, nodes)));
    const found: Nodes[] = [];

    for (const nodes of open) {
      const view = viewOf(slice(this.spanOf(level, nodes)));

      for (let node = nodes.first; node < nodes.end; node++) {
        if (!meets(boxAt(view, (node - nodes.first) * NODE_ITEM_BYTE_LEN))) continue;

        const last = found.at(-1);
        if (last?.end === node) last.end++;
        else found.push({ first: node, end: node + 1 });
      }
    }

    return found;
  }

  /** With the node after them, which tells where the feature of the last leaf ends. */
  private spanOf(level: number, { first, end }: Nodes): Span {
    const [levelStart, levelEnd] = this.levels[level]!;
    const at = (node: number) => this.header.indexStart + node * NODE_ITEM_BYTE_LEN;

    return { start: at(levelStart + first), end: at(Math.min(levelStart + end + 1, levelEnd)) };
  }

  /** Where the features under some of a level's `total` nodes would lie, if all were of one size. */
  private guess({ first, end }: Nodes, total: number): Span {
    const each = this.ranges.size / total;

    return { start: first * each, end: end * each };
  }

  private startOf(leaves: Uint8Array, leaf: number): number {
    const offset = viewOf(leaves).getBigUint64(leaf * NODE_ITEM_BYTE_LEN + NODE.offset, true);
    const start = this.header.featuresStart + Number(offset);
    if (start >= this.ranges.size) throw FLATGEOBUF.cutShort();

    return start;
  }
}
