import type { LegendEntry, StyledDataset } from '../data/contract.ts';
import type { TileSource } from '../project/model.ts';

interface Known {
  /** The JSON of the dataset and style that were last asked about. */
  asked: string;
  answer: Promise<LegendEntry[]>;
  entries: LegendEntry[];
}

export function tileLegend({ legend }: TileSource): LegendEntry[] {
  return (legend || []).map(({ color, label }) => ({
    kind: 'polygon',
    color,
    phrase: label,
    count: 0,
  }));
}

/** Each layer's legend. The last one stays while the next is worked out, so its controls keep focus. */
export class Legends {
  private readonly known = new Map<string, Known>();

  constructor(
    private readonly ask: (layer: StyledDataset) => Promise<LegendEntry[]>,
    private readonly changed: () => void,
  ) {}

  latest(id: string, layer?: StyledDataset): LegendEntry[] {
    return layer ? this.knownFor(id, layer).entries : [];
  }

  async current(id: string, layer?: StyledDataset): Promise<LegendEntry[]> {
    return layer ? this.knownFor(id, layer).answer : [];
  }

  keepOnly(ids: readonly string[]): void {
    const kept = new Set(ids);

    for (const id of this.known.keys()) {
      if (!kept.has(id)) this.known.delete(id);
    }
  }

  private knownFor(id: string, layer: StyledDataset): Known {
    const asked = JSON.stringify(layer);
    const last = this.known.get(id);
    if (last?.asked === asked) return last;

    const answer = this.ask(layer).then(
      (entries) => {
        known.entries = entries;
        this.changed();

        return entries;
      },
      // The dataset was replaced meanwhile, and its successor will be asked about.
      () => known.entries,
    );
    const known: Known = { asked, answer, entries: last?.entries ?? [] };

    this.known.set(id, known);

    return known;
  }
}
