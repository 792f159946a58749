import type { Remote } from 'comlink';
import type {
  Bbox,
  DataEngine,
  DatasetInfo,
  LegendEntry,
  StyledDataset,
} from '../data/contract.ts';
import { KasugaiError, type Problem } from '../errors.ts';
import type { Phrase } from '../language.ts';
import type { NetworkPolicy } from '../network.ts';
import type { Basemap, Layer, TileSource, VectorSource } from '../project/model.ts';
import { isVisible, layersOf } from '../project/state.ts';
import type { Store } from '../project/store.ts';
import { Datasets, type DataWorker } from './datasets.ts';
import type { TileLayer } from './view.ts';

export type Status =
  | { status: 'idle' | 'loading' }
  | { status: 'ready'; info?: DatasetInfo }
  | { status: 'failed'; problem: Problem };

export interface Reading extends StyledDataset {
  engine: Remote<DataEngine>;
  info: DatasetInfo;
}

function unsupported(type: string): Problem {
  return {
    code: 'unsupported',
    en: `This version cannot draw "${type}" layers. It reads GeoJSON, CSV and XYZ tiles.`,
    ja: `このバージョンでは「${type}」のレイヤーを表示できません。対応形式は GeoJSON、CSV、XYZ タイルです。`,
  };
}

/** The layer's vector source; an error if it has no features to read. */
function vectorSourceOf({ source, title, type }: Layer): VectorSource {
  if (source.kind === 'vector') return source;
  if (source.kind === 'unsupported') throw new KasugaiError('unsupported', unsupported(type));

  throw new KasugaiError('unsupported', {
    en: `"${title}" is made of picture tiles and has no features to read.`,
    ja: `「${title}」は画像タイルのため、地物のデータがありません。`,
  });
}

/** Loads what the state names and owns its status. Fires `change` when a status does. */
export class Layers extends EventTarget {
  private readonly datasets: Datasets;
  /** Sources that a tool is reading, and that may not be in the state yet. */
  private readonly held = new Set<readonly VectorSource[]>();
  private readonly tileStatus = new Map<string, Status>();
  private readonly tileAttempts = new Map<string, number>();
  private active = false;

  constructor(
    private readonly store: Store,
    private readonly policy: NetworkPolicy,
    startWorker: () => DataWorker,
  ) {
    super();

    this.datasets = new Datasets(startWorker, policy, () => {
      queueMicrotask(() => this.follow());
      this.dispatchEvent(new Event('change'));
    });
    store.addEventListener('change', () => this.follow());
  }

  /** Loads the visible layers, now and whenever the state changes. */
  resume(): void {
    this.active = true;
    // Started now, so that it is ready by the time a layer is.
    void this.datasets.worker;
    this.follow();
  }

  suspend(): void {
    this.active = false;
    this.datasets.release();
  }

  status(item: Layer | Basemap): Status {
    const { source } = item;

    switch (source.kind) {
      case 'vector':
        return this.datasets.get(source) ?? { status: 'idle' };
      case 'tiles':
        return this.tileStatus.get(this.tileLayer(item.id, source).key) ?? { status: 'idle' };
      case 'unsupported':
        return { status: 'failed', problem: unsupported((item as Layer).type) };
      default:
        return { status: 'ready' };
    }
  }

  /** What to frame: the layer's features without any strays, or the box that its line gives its tiles. */
  extent(layer: Layer): Bbox | undefined {
    if (layer.source.kind === 'tiles') return layer.source.bbox;

    const status = this.status(layer);

    return (status.status === 'ready' && (status.info?.focus ?? status.info?.bbox)) || undefined;
  }

  /** What is wrong with the layer's line, then with its data. */
  warnings(layer: Layer): Phrase[] {
    const status = this.status(layer);
    const info = status.status === 'ready' ? status.info : undefined;
    if (!info || layer.source.kind !== 'vector') return layer.warnings;

    const { style, popupFields = [] } = layer.source;
    const missing = [...new Set([style.label ?? [], popupFields].flat())]
      .filter((field) => info.featureCount > 0 && !info.fields.includes(field))
      .map((field) => ({
        en: `The data has no field "${field}".`,
        ja: `データに「${field}」という項目はありません。`,
      }));

    return [...layer.warnings, ...missing, ...info.warnings];
  }

  /** The layer as the worker knows it, if it is loaded. */
  styled({ source }: Layer): StyledDataset | undefined {
    if (source.kind !== 'vector') return undefined;

    const dataset = this.datasets.get(source);

    return dataset?.status === 'ready' ? { key: dataset.key, style: source.style } : undefined;
  }

  /** The looks of a loaded layer. The first call asks the worker, and `legend` fires later. */
  legend(layer: Layer): LegendEntry[] {
    const styled = this.styled(layer);
    if (!styled) return [];

    const { legends } = this.datasets.get(vectorSourceOf(layer))!;
    const style = JSON.stringify(styled.style);
    if (!legends.has(style)) {
      legends.set(style, []);
      this.call((engine) => engine.legend(styled)).then(
        (entries) => {
          legends.set(style, entries);
          this.dispatchEvent(new Event('legend'));
        },
        () => legends.delete(style),
      );
    }

    return legends.get(style)!;
  }

  /** Calls the data worker about datasets that are already loaded. */
  call<Result>(use: (engine: Remote<DataEngine>) => Promise<Result>): Promise<Result> {
    if (!this.active) return Promise.reject(new DOMException('', 'AbortError'));

    return this.datasets.worker.call(use);
  }

  /** Asks about a whole layer, loading it first if need be, whether or not it is visible. */
  async read<Result>(
    layer: Layer,
    signal: AbortSignal,
    use: (reading: Reading) => Promise<Result>,
  ) {
    const source = vectorSourceOf(layer);
    const { key, info } = await this.datasets.load(source, signal);

    return this.call((engine) => use({ engine, key, info, style: source.style }));
  }

  /** Loads layers that are not in the state, then runs `commit`. If one fails, none is kept. */
  async admit(layers: readonly Layer[], signal: AbortSignal, commit: () => void): Promise<void> {
    const sources = layers.map(vectorSourceOf);

    this.held.add(sources);
    try {
      await Promise.all(sources.map((source) => this.datasets.load(source, signal)));
      commit();
    } finally {
      this.held.delete(sources);
      this.follow();
    }
  }

  /** Fetches a layer or a basemap again. */
  reload({ id, source }: Layer | Basemap): void {
    if (source.kind === 'vector') this.datasets.start(source);

    this.tileAttempts.set(id, (this.tileAttempts.get(id) ?? 0) + 1);
    this.dispatchEvent(new Event('change'));
  }

  get isLoading(): boolean {
    return this.datasets.pending.length > 0;
  }

  /** Resolves when no layer is loading. */
  async settled(): Promise<void> {
    while (this.isLoading) await Promise.all(this.datasets.pending.map(({ settled }) => settled));
  }

  /** Starts those of `wanted` that are idle, and waits for every load that has not proved slow. */
  async settledOrSlow(wanted: readonly Layer[] = []): Promise<void> {
    for (const source of this.active ? wanted.map(vectorSourceOf) : []) {
      if (!this.datasets.get(source)) this.datasets.start(source);
    }

    await Promise.all(this.datasets.pending.map(({ settledOrSlow }) => settledOrSlow));
  }

  tileLayer(id: string, source: TileSource): TileLayer {
    const key = JSON.stringify([id, source, this.tileAttempts.get(id)]);

    return { ...source, ...this.policy.address(source.url), key };
  }

  /** Names the tile layers that are being drawn. The others count as idle. */
  trackTiles(keys: readonly string[]): void {
    for (const key of this.tileStatus.keys()) {
      if (!keys.includes(key)) this.tileStatus.delete(key);
    }
    for (const key of keys) {
      if (!this.tileStatus.has(key)) this.tileStatus.set(key, { status: 'loading' });
    }
  }

  tilesSettled(key: string, problem?: Problem): void {
    const status: Status = problem ? { status: 'failed', problem } : { status: 'ready' };
    const previous = this.tileStatus.get(key);
    if (!previous || previous.status === status.status) return;

    this.tileStatus.set(key, status);
    this.dispatchEvent(new Event('change'));
  }

  private follow() {
    if (!this.active) return;

    const { state } = this.store;
    const sources = (layers: Layer[]) =>
      layers.flatMap(({ source }) => (source.kind === 'vector' ? source : []));
    const all = layersOf(state);

    this.datasets.keepOnly([...sources(all), ...[...this.held].flat()]);
    for (const source of sources(all.filter((layer) => isVisible(state, layer)))) {
      if (!this.datasets.get(source)) this.datasets.start(source);
    }
  }
}
