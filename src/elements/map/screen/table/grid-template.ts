/** The cells of a grid. Sizes go through the `style` property, which a strict policy allows. */
import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import { ArrowDown, ArrowUp, MapPinOff } from 'lucide';
import type { TableQuery, TableRow } from '../../../../data/query/table.ts';
import { icon } from '../../../icon.ts';
import type { Column } from './columns.ts';
import type { Rows } from './rows.ts';
import type { TableStrings } from './strings.ts';

/** The row that the header is. */
export const HEADER = -1;

export interface Cell {
  row: number;
  column: number;
}

export interface GridModel {
  label: string;
  text: TableStrings;
  rows: Rows;
  total: number;
  columns: Column[];
  sort?: TableQuery['sort'];
  /** The index of the marked feature. */
  marked?: number;
  /** Other rows are on their way. */
  isBusy: boolean;
}

export interface GridView {
  /** The rows to render, from `first` up to `end`. */
  first: number;
  end: number;
  columns: Column[];
  rowHeight: number;
  numberWidth: number;
  /** Of all the rows together, as far as an element can be that high. */
  height: number;
  /** Added to each row's true distance from the top. */
  shift: number;
  active: Cell;
}

/** ARIA counts from 1, and counts the header and the column of numbers. */
const ARIA_OFFSET = 2;

export function gridTemplate(model: GridModel, view: GridView, press: (cell: Cell) => void) {
  const { text, sort, columns } = model;
  const { first, end, rowHeight, numberWidth, active } = view;
  const firstColumn = columns.indexOf(view.columns[0]!);

  const cells = (row: number, content: (column: Column) => unknown) =>
    view.columns.map((source, offset) => {
      const column = firstColumn + offset;
      const isActive = row === active.row && column === active.column;
      const isSortable = row === HEADER && source.field !== undefined;
      const order = sort?.descending ? 'descending' : 'ascending';

      return html`<div
        id="cell-${row}-${column}"
        class="cell ${source.isNumeric ? 'numeric' : ''} ${isActive ? 'active' : ''}"
        role=${row === HEADER ? 'columnheader' : 'gridcell'}
        aria-colindex=${column + ARIA_OFFSET}
        aria-sort=${isSortable && source.field === sort?.field ? order : nothing}
        data-ui-bridge=${isSortable ? `table-sort-${source.field}` : nothing}
        data-column=${column}
      >
        ${content(source)}
      </div>`;
    });

  const onClick = (row: number) => (event: Event) => {
    const column = (event.target as Element).closest<HTMLElement>('[data-column]')?.dataset.column;

    if (column !== undefined || row !== HEADER) press({ row, column: +(column ?? active.column) });
  };

  const title = ({ title, field }: Column) =>
    html`<span title=${title}>${title || html`<span class="unseen">${text.unnamed}</span>`}</span>
      ${sort && field === sort.field ? icon(sort.descending ? ArrowDown : ArrowUp) : nothing}`;

  const value = (row?: TableRow) => (column: Column) =>
    row && html`<span title=${column.value(row)}>${column.value(row)}</span>`;

  const renderRow = (place: number) => {
    const row = model.rows.at(place);
    const unplaced = html`<span role="img" aria-label=${text.unplaced} title=${text.unplaced}
      >${icon(MapPinOff)}</span
    >`;

    return html`<div
      class="line"
      role="row"
      aria-rowindex=${place + ARIA_OFFSET}
      aria-selected=${!!row && row.index === model.marked}
      data-ui-bridge=${row ? `table-row-${row.index}` : nothing}
      .style=${`top: ${(place + 1) * rowHeight + view.shift}px`}
      @click=${onClick(place)}
    >
      <div class="cell number" role="rowheader" aria-colindex="1">
        ${row?.unplaced ? unplaced : nothing}${row ? row.index + 1 : '…'}
      </div>
      ${cells(place, value(row))}
    </div>`;
  };

  // Most rows are the same from one frame of a scroll to the next.
  const shared = [columns, firstColumn, view.columns.length, view.shift, rowHeight, active];
  const keptRow = (place: number) =>
    guard([model.rows.at(place), model.marked, ...shared], () => renderRow(place));

  const last = columns.at(-1);
  const tracks = [
    numberWidth,
    view.columns[0]?.left ?? 0,
    ...view.columns.map(({ width }) => width),
  ];
  const layout = `
    --row: ${rowHeight}px;
    --tracks: ${tracks.map((width) => `${width}px`).join(' ')};
    width: ${numberWidth + (last ? last.left + last.width : 0)}px;
    height: ${rowHeight + view.height}px`;
  const places = Array.from({ length: end - first }, (_, offset) => first + offset);

  return html`<div class="extent" role="rowgroup" .style=${layout}>
    <div class="line head" role="row" aria-rowindex="1" @click=${onClick(HEADER)}>
      <div class="cell number" role="columnheader" aria-colindex="1">
        <span class="unseen">${text.number}</span>
      </div>
      ${cells(HEADER, title)}
    </div>
    ${repeat(places, (place) => place, keptRow)}
  </div>`;
}
