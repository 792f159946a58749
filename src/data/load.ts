/** One load of a layer: its files are read, then placed, filtered and styled. */
import { covers } from '../ellipsoid.ts';
import { KasugaiError } from '../errors.ts';
import { geocoded } from './addresses.ts';
import { withField } from './attributes.ts';
import type { DataSource, FileSource, LoadOptions, Progress } from './contract.ts';
import type { Dataset } from './dataset.ts';
import { Lease, type Files } from './files.ts';
import { fetchStyle, styled } from './load-style.ts';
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

function identityOf(source: FileSource): string | undefined {
  const { from, blobId, format, table, geom, lon, lat, crs, covering, styleName, isTable } = source;
  const file = from instanceof Blob ? blobId : from;

  return (
    file && JSON.stringify([file, format, table, geom, lon, lat, crs, covering, styleName, isTable])
  );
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
  /** The files that the dataset was made from. */
  readonly lease: Lease;
  private readonly life = new AbortController();
  private readonly signal = this.life.signal;

  constructor(
    private readonly source: DataSource,
    { revalidate = true }: LoadOptions,
    readonly parts: LoadParts,
  ) {
    this.lease = new Lease(parts.files, revalidate);
  }

  stop(): void {
    this.life.abort();
  }

  async run(): Promise<Dataset> {
    const { source, signal, parts } = this;
    const [read, style] = await Promise.all([
      this.read(),
      fetchStyle(source, this.lease, signal),
      // Starts the download of the engine beside that of the data.
      source.where && parts.sql(),
    ]);
    signal.throwIfAborted();
    if (isBlank(read)) return read;

    const narrowed = await this.narrow(read);
    const dataset = await styled(
      narrowed,
      { ...style, thematic: source.thematic, schemes: parts.schemes },
      async (expressions) => (await parts.sql()).evaluate(narrowed, expressions, signal),
      signal,
    );
    signal.throwIfAborted();

    return dataset;
  }

  private async narrow(read: Dataset): Promise<Dataset> {
    const {
      plain,
      stamp = {},
      where,
      queryView,
      limit,
      limitsView,
      columns,
      shelter,
      extrude,
    } = this.source;
    let dataset = geocoded(
      plain ? { ...read, styles: undefined, isPlain: true } : read,
      this.source.geocoded,
    );

    for (const [field, value] of Object.entries(stamp)) {
      dataset = { ...dataset, attributes: withField(dataset.attributes, field, () => value) };
    }
    if (where) {
      const sql = await this.parts.sql();

      dataset = only(dataset, await sql.filter(dataset, where, this.signal, queryView));
    }
    if (limit)
      dataset = limitsView ? limitedIn(dataset, limit, queryView) : limited(dataset, limit);

    if (shelter) dataset = (await import('./shelters/shelters.ts')).withShelters(dataset, shelter);
    if (extrude) dataset = (await import('./extrude/heights.ts')).withHeights(dataset, extrude);

    return columns ? withColumns(dataset, columns) : dataset;
  }

  private async read(): Promise<Dataset> {
    const { source } = this;
    if (source.format !== 'sql') return this.readFile(source);

    const files = Object.entries(source.files).map(
      async ([id, file]) => [id, await this.readFile({ ...file, isTable: true })] as const,
    );
    const [sql, tables] = await Promise.all([this.parts.sql(), Promise.all(files)]);
    if (tables.length > 0 && tables.every(([, table]) => isBlank(table))) return tables[0]![1];

    const dates = tables.map(([, { modified }]) => modified);
    const selected = await sql.select(source.sql, new Map(tables), this.signal, source.queryView);

    return { ...selected, modified: dates.includes(undefined) ? undefined : dates.sort()[0] };
  }

  private readFile(source: FileSource): Promise<Dataset> {
    const { format, view } = source;
    const file = new DataFile(source.from, this.signal, this.parts.report);
    const dated = (dataset: Dataset, before?: Dataset) => ({
      ...dataset,
      modified: file.modified ?? before?.modified,
    });
    const read = async (current?: Dataset, last?: Dataset) => {
      if (!current) return dated(unlessCut(await readDataset(format, file, source), last));

      const { part } = current;
      if (!part || (view && covers(part.covered, view))) return current;

      return dated(await part.reread(file, view), current);
    };

    return this.lease.take(identityOf(source), file, read, ({ part }) => !part);
  }
}
