/** One load of a layer: its files are read, then placed, filtered and styled. */
import { KasugaiError, problemOf } from '../errors.ts';
import type { Phrase } from '../language.ts';
import { MAX_STYLE_BYTES } from '../limits.ts';
import type { Address } from '../network.ts';
import { covers } from '../ellipsoid.ts';
import { geocoded } from './addresses.ts';
import { withField } from './attributes.ts';
import type { DataSource, FileSource, LoadOptions, Progress } from './contract.ts';
import type { Dataset } from './dataset.ts';
import type { Copy, Files, Wanted } from './files.ts';
import { limited, limitedIn, only, withColumns } from './narrow.ts';
import { DataFile } from './readers/file.ts';
import { readDataset } from './readers/reader.ts';
import type { Sql } from './sql/contract.ts';
import type { Schemes } from './style/thematic/classify.ts';

export interface LoadParts {
  files: Files;
  schemes: Schemes;
  sql: () => Promise<Sql>;
  report?: (progress: Progress) => void;
}

interface Style {
  qml?: string;
  from?: Address | Blob;
  warnings?: Phrase[];
}

function identityOf(source: FileSource): string | undefined {
  const { from, blobId, format, table, geom, lon, lat, crs, covering, styleName, isTable } = source;
  const file = from instanceof Blob ? blobId : from;

  return (
    file && JSON.stringify([file, format, table, geom, lon, lat, crs, covering, styleName, isTable])
  );
}

/** Where QGIS saves the style of a data file. */
function sidecarOf(source: DataSource): Address | undefined {
  if (!source.sidecar || !('from' in source) || source.from instanceof Blob) return undefined;

  const url = source.from.url.replace(/\.\w+([?#].*)?$/s, '.qml');

  return url === source.from.url ? undefined : { ...source.from, url };
}

function unstyled({ en, ja }: Phrase): Phrase {
  return {
    en: `The style cannot be used, so the layer is drawn without it. ${en}`,
    ja: `スタイルを適用できないため、既定の表示にしています。${ja}`,
  };
}

/** A feed with nothing to report has no fields either, which is no fault of a filter or a style. */
const isBlank = ({ shapes, attributes }: Dataset) =>
  shapes.featureTotal + attributes.fields.length === 0;

/** A file that may be half written is better than none, but not better than the whole one before it. */
function unlessCut(dataset: Dataset, last?: Dataset): Dataset {
  if (!dataset.seemsCut || !last || last.seemsCut) return dataset;

  throw new KasugaiError('invalidData', {
    en: 'The new file ends in the middle of a row, so it seems to be cut short.',
    ja: '新しいファイルが行の途中で終わっており、途中で切れているようです。',
  });
}

export class Load {
  /** What the dataset was made from. */
  readonly copies: Copy[] = [];
  private readonly life = new AbortController();
  private readonly signal = this.life.signal;

  constructor(
    private readonly source: DataSource,
    private readonly options: LoadOptions,
    readonly parts: LoadParts,
  ) {}

  /** Equal for two loads of one source and view that give the same dataset. */
  get revision(): string {
    return this.copies
      .map(({ serial }) => serial)
      .sort()
      .join();
  }

  stop(): void {
    this.life.abort();
  }

  async run(): Promise<Dataset> {
    const { source, signal, parts } = this;
    const { where, limit, columns, stamp = {} } = source;
    const [read, style] = await Promise.all([
      this.read(),
      this.fetchStyle(),
      // Starts the download of the engine's client beside that of the data.
      where && parts.sql(),
    ]);
    signal.throwIfAborted();
    if (isBlank(read)) return read;

    let dataset = geocoded(
      source.plain ? { ...read, styles: undefined, isPlain: true } : read,
      source.geocoded,
    );

    for (const [field, value] of Object.entries(stamp)) {
      dataset = { ...dataset, attributes: withField(dataset.attributes, field, () => value) };
    }
    if (where) {
      dataset = only(
        dataset,
        await (await parts.sql()).filter(dataset, where, signal, source.queryView),
      );
    }
    if (limit)
      dataset = source.limitsView
        ? limitedIn(dataset, limit, source.queryView)
        : limited(dataset, limit);
    if (columns) dataset = withColumns(dataset, columns);
    dataset = await this.styled(dataset, style);
    signal.throwIfAborted();

    return dataset;
  }

  private async read(): Promise<Dataset> {
    const { source } = this;
    if (source.format !== 'sql') return this.readFile(source);

    const files = Object.entries(source.files).map(
      async ([id, file]) => [id, await this.readFile({ ...file, isTable: true })] as const,
    );
    const [sql, tables] = await Promise.all([this.parts.sql(), Promise.all(files)]);
    if (tables.length > 0 && tables.every(([, table]) => isBlank(table))) return tables[0]![1];

    return sql.select(source.sql, new Map(tables), this.signal, source.queryView);
  }

  private readFile(source: FileSource): Promise<Dataset> {
    const { format, view } = source;
    const file = new DataFile(source.from, this.signal, this.parts.report);
    const identity = identityOf(source);
    const last = this.parts.files.newest<Dataset>(identity);
    if (last && !last.content.part && this.options.revalidate === false) return this.reuse(last);

    return this.share(identity, file, async (current) => {
      if (!current) return unlessCut(await readDataset(format, file, source), last?.content);

      const { part } = current;

      return !part || (view && covers(part.covered, view)) ? current : part.reread(file, view);
    });
  }

  /** Does not wait for an update of the file, whose server may be stalling. */
  private reuse<Content>(copy: Copy<Content>): Promise<Content> {
    this.copies.push(copy);

    return Promise.resolve(copy.content);
  }

  private share<Content>(
    identity: string | undefined,
    file: DataFile,
    read: Wanted<Content>['read'],
  ) {
    const revalidate = this.options.revalidate ?? true;

    return this.parts.files.get({ identity, file, revalidate, read }, (copy) =>
      this.copies.push(copy),
    );
  }

  /** A style that cannot be had never fails the layer. The last one that could stays in use. */
  private async fetchStyle(): Promise<Style> {
    const from = this.source.qml ?? sidecarOf(this.source);
    if (!from) return {};

    const file = new DataFile(from, this.signal);
    const fetchText = async () => new TextDecoder().decode(await file.bytes(MAX_STYLE_BYTES));
    if (from instanceof Blob) return { qml: await fetchText() };

    const identity = JSON.stringify(from);
    const last = this.parts.files.newest<Style>(identity);
    if (last && this.options.revalidate === false) return this.reuse(last);

    return this.share<Style>(identity, file, async (current) => {
      if (current) return current;

      try {
        const qml = await fetchText();
        // A site may answer with its home page for a file that it does not have.
        if (!this.source.qml && !qml.includes('<qgis')) return last?.content ?? {};

        return last?.content.qml === qml ? last.content : { qml, from };
      } catch (error) {
        this.signal.throwIfAborted();

        return last?.content ?? { warnings: this.source.qml && [unstyled(problemOf(error))] };
      }
    });
  }

  private async styled(plain: Dataset, { qml, from, warnings }: Style): Promise<Dataset> {
    const { thematic } = this.source;
    const dataset = warnings ? { ...plain, warnings: [...plain.warnings, ...warnings] } : plain;
    if (qml === undefined && !thematic && !dataset.styles?.length) return dataset;

    const { withRendering } = await import('./style/rendering.ts');
    const loadImage =
      from && 'url' in from ? (path: string) => this.imageBeside(from, path) : undefined;

    return withRendering(
      dataset,
      { qml, thematic, loadImage, schemes: this.parts.schemes },
      async (expressions) => (await this.parts.sql()).evaluate(dataset, expressions, this.signal),
    ).catch((error: unknown) => {
      if (!thematic || !(error instanceof KasugaiError)) throw error;

      // A renamed column must not take the layer off the map.
      const { problem } = error;

      return {
        ...dataset,
        styleProblem: problem,
        warnings: [...dataset.warnings, unstyled(problem)],
      };
    });
  }

  /** Nobody has cleared the URLs inside a style, so they may not leave its origin. */
  private async imageBeside(style: Address, path: string): Promise<Blob> {
    const { href, origin } = new URL(path, style.url);
    if (origin !== new URL(style.url).origin) {
      throw new KasugaiError('denied', {
        en: 'A style may use images from its own site only.',
        ja: 'スタイルで使える画像は、同じサイトにあるものだけです。',
      });
    }

    return new Blob([
      await new DataFile({ ...style, url: href }, this.signal).bytes(MAX_STYLE_BYTES),
    ]);
  }
}
