import type { TablePage, TableRow } from '../../../../data/query/table.ts';
import { problemOf, type Problem } from '../../../../errors.ts';

const PAGE_ROWS = 100;
const KEPT_PAGES = 12;

type ReadPage = (offset: number, limit: number) => Promise<TablePage>;

/** The rows of one query, fetched as they come into view. One request is out at a time. */
export class Rows {
  /** Set once a page has arrived. */
  shape?: Omit<TablePage, 'rows'>;
  problem?: Problem;
  private readonly pages = new Map<number, TableRow[]>();
  private wanted: number[] = [];
  private isFetching = false;

  constructor(
    private readonly read: ReadPage,
    private readonly changed: () => void,
  ) {}

  at(place: number): TableRow | undefined {
    return this.pages.get(Math.floor(place / PAGE_ROWS))?.[place % PAGE_ROWS];
  }

  /** Rows to judge the columns by. */
  get sample(): TableRow[] {
    return this.pages.values().next().value ?? [];
  }

  /** Replaces the last wish, so that pages which were only scrolled past are never fetched. */
  want(first: number, last: number): void {
    const [from, to] = [Math.floor(first / PAGE_ROWS), Math.floor(last / PAGE_ROWS)];

    this.wanted = Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
    void this.fetch();
  }

  private async fetch() {
    const page = this.wanted.find((one) => !this.pages.has(one));
    if (page === undefined || this.isFetching || this.problem) return;

    this.isFetching = true;
    try {
      const { rows, ...shape } = await this.read(page * PAGE_ROWS, PAGE_ROWS);

      this.shape ??= shape;
      this.pages.set(page, rows);
    } catch (error) {
      this.problem = problemOf(error);
    }
    this.isFetching = false;

    const oldest = [...this.pages.keys()].find((one) => !this.wanted.includes(one));
    if (this.pages.size > KEPT_PAGES && oldest !== undefined) this.pages.delete(oldest);

    this.changed();
    void this.fetch();
  }
}
