import type { TableQuery } from '../../../../data/query/table.ts';
import type { Layer } from '../../../../project/model.ts';
import type { Ui } from '../ui.ts';
import { layOut, type Column, type ColumnSource } from './columns.ts';
import { Rows } from './rows.ts';
import { TABLE_STRINGS } from './strings.ts';

const REASON_WIDTH = 520;

/** What one query gives on one version of a layer's data. */
export class Listing {
  readonly rows: Rows;
  private readonly life = new AbortController();
  private readonly revision: unknown;
  private laidOut?: { language: string; columns: Column[] };

  constructor(
    private readonly session: Ui['session'],
    private readonly layer: Layer,
    readonly query: TableQuery,
    changed: () => void,
  ) {
    this.revision = session.layers.revision(layer);
    this.rows = new Rows(
      (offset, limit) =>
        session.layers.read(layer, this.life.signal, ({ engine, key }) =>
          engine.tablePage(key, query, offset, limit),
        ),
      changed,
    );
  }

  /** False once the layer has been refreshed, filtered or pointed at another file. */
  isOf(layer: Layer, query: TableQuery): boolean {
    return query === this.query && this.session.layers.revision(layer) === this.revision;
  }

  placeOf(feature: number): Promise<number> {
    return this.session.layers.read(this.layer, this.life.signal, ({ engine, key }) =>
      engine.tablePlace(key, this.query, feature),
    );
  }

  /** Sized once, so that they do not jump while the rows scroll. */
  columns({ language }: Ui): Column[] {
    if (this.laidOut?.language === language) return this.laidOut.columns;

    const text = TABLE_STRINGS[language];
    const whyUnplaced: ColumnSource[] = [
      { title: text.line, value: ({ unplaced }) => unplaced?.line ?? '' },
      {
        title: text.reason,
        maxWidth: REASON_WIDTH,
        value: ({ unplaced }) => unplaced?.reason[language] ?? '',
      },
    ];
    const fields = this.rows.shape!.fields.map((field, place): ColumnSource => ({
      title: field,
      field,
      value: (row) => row.values[place]!,
    }));
    const sources = this.query.unplacedOnly ? [...whyUnplaced, ...fields] : fields;

    return (this.laidOut = { language, columns: layOut(sources, this.rows.sample) }).columns;
  }

  /** Keeps the widths of an earlier listing, so that a header stays under the pointer that sorts. */
  inherit({ laidOut, rows, query }: Listing): void {
    const isAlike =
      String(rows.shape?.fields) === String(this.rows.shape?.fields) &&
      query.unplacedOnly === this.query.unplacedOnly;

    if (isAlike && rows.sample.length > 0) this.laidOut = laidOut;
  }

  end(): void {
    this.life.abort();
  }
}
