import { html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { TableQuery, TableRow } from '../../../../data/query/table.ts';
import type { Layer } from '../../../../project/model.ts';
import { exportButtons } from '../buttons.ts';
import type { DockContent, Docked } from '../dock.ts';
import type { Ui } from '../ui.ts';
import { Grid } from './grid.ts';
import { Listing } from './listing.ts';
import { renderAbsence, renderReason, renderRemarks, renderSearch } from './remarks.ts';
import { TABLE_STRINGS } from './strings.ts';
import { tableStyles } from './styles.ts';

const TYPING_PAUSE_MS = 200;

type Request = Extract<Docked, { part: 'table' }>;

/** All that is forgotten when the table closes. */
interface Visit {
  request: Request;
  layer: Layer;
  query: TableQuery;
  grid: Grid;
  /** The rows on screen stay until the next ones have arrived. */
  shown?: Listing;
  latest?: Listing;
  /** The chosen row, if it is one that the map cannot select. */
  unplaced?: TableRow;
  /** The feature to scroll to, once there are rows. */
  sought?: number;
}

/** A layer's attribute table, linked to the map's selection in both directions. */
export class Table {
  readonly styles = [tableStyles];
  private visit?: Visit;
  private typingTimer?: number;

  constructor(private ui: Ui) {
    ui.session.display.addEventListener('select', () => this.followSelection());
  }

  release(): void {
    clearTimeout(this.typingTimer);
    this.visit?.latest?.end();
    this.visit = undefined;
  }

  render(ui: Ui, request: Request, layer: Layer): DockContent {
    this.ui = ui;

    const visit = this.visit?.request === request ? this.visit : this.begin(request, layer);

    visit.layer = layer;
    this.follow(visit);

    const { shown, latest, grid, query, unplaced } = visit;
    const { problem } = latest!.rows;
    const total = problem ? undefined : shown?.rows.shape!.total;
    // A download holds the whole layer, which the table then does not show.
    const isNarrowed = !!query.search?.trim() || query.unplacedOnly;
    const retry = () => {
      this.ask({});
      if (ui.session.layers.status(layer).status === 'failed') {
        void ui.act('reloadLayer', { name: layer.id });
      }
    };

    this.draw(visit);

    return {
      actions: html`${isNarrowed ? nothing : exportButtons(ui, layer, (format) => `table-export-${format}`)}
      ${keyed(
        request,
        renderSearch(ui, (search) => this.onSearch(search)),
      )}`,
      remarks: renderRemarks(ui, { layer, total, query, ask: this.ask }),
      body: html`${renderReason(ui, unplaced)} ${total === undefined ? nothing : grid.element}
      ${renderAbsence(ui, { layer, total, query, problem, retry })}`,
    };
  }

  private begin(request: Request, layer: Layer): Visit {
    const grid = new Grid({ sort: (field) => this.sort(field), choose: (row) => this.choose(row) });

    this.release();
    this.visit = { request, layer, grid, query: { unplacedOnly: !!request.unplacedOnly } };
    if (!request.unplacedOnly) this.followSelection();

    return this.visit;
  }

  /** Asks again when the query or the data has changed, and shows the answer when it is there. */
  private follow(visit: Visit) {
    const { layer, query, grid, shown } = visit;

    if (!visit.latest?.isOf(layer, query)) {
      const { firstRow } = grid;
      const first = query === shown?.query ? firstRow : 0;

      visit.latest?.end();
      visit.latest = new Listing(this.ui.session, layer, query, this.ui.refresh);
      visit.latest.rows.want(first, first);
    }
    if (visit.latest === shown || !visit.latest.rows.shape) return;

    if (shown) visit.latest.inherit(shown);
    if (query !== shown?.query) grid.toTop();
    visit.shown = visit.latest;
    visit.unplaced = undefined;
    void this.seek(visit);
  }

  private draw({ shown, latest, layer, grid, unplaced }: Visit) {
    if (!shown) return;

    const { session, language } = this.ui;
    const { selection } = session.display;
    const { total } = shown.rows.shape!;

    grid.show({
      label: layer.title,
      text: TABLE_STRINGS[language],
      rows: shown.rows,
      total,
      columns: shown.columns(this.ui),
      sort: shown.query.sort,
      marked: (unplaced ?? (selection?.layer.id === layer.id ? selection.feature : undefined))
        ?.index,
      isBusy: shown !== latest,
    });
  }

  private readonly ask = (change: TableQuery) => {
    if (this.visit) this.visit.query = { ...this.visit.query, ...change };
    this.ui.refresh();
  };

  /** Ascending, then descending, then as in the file. */
  private sort(field: string) {
    const { sort } = this.visit!.query;
    const isSame = sort?.field === field;

    this.ask({ sort: isSame && sort.descending ? undefined : { field, descending: isSame } });
  }

  private choose(row: TableRow) {
    const visit = this.visit!;

    visit.unplaced = row.unplaced && row;
    if (row.unplaced) this.ui.refresh();
    else void this.ui.act('showFeature', { name: visit.layer.id, index: row.index });
  }

  private followSelection() {
    const { visit } = this;
    const { selection } = this.ui.session.display;
    if (!visit || selection?.layer.id !== visit.layer.id) return;

    visit.unplaced = undefined;
    visit.sought = selection.feature.index;
    void this.seek(visit);
  }

  private async seek(visit: Visit) {
    const { sought, shown, query } = visit;
    if (sought === undefined || !shown || shown !== visit.latest) return;

    // A failure shows through the rows, which ask the same worker.
    const place = await shown.placeOf(sought).catch(() => undefined);
    if (visit !== this.visit || visit.sought !== sought || shown !== visit.latest) return;

    if (place === -1 && (query.search || query.unplacedOnly)) {
      this.ui.root.querySelector<HTMLInputElement>('.dock [type="search"]')!.value = '';
      this.ask({ search: '', unplacedOnly: false });
    } else {
      visit.sought = undefined;
      if (place !== undefined && place >= 0) visit.grid.reveal(place);
    }
  }

  private onSearch(search: string) {
    clearTimeout(this.typingTimer);
    this.typingTimer = window.setTimeout(() => this.ask({ search }), TYPING_PAUSE_MS);
  }
}
