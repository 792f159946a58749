import type { SchemaTree } from 'hyparquet';
import type { Attributes } from '../../attributes.ts';
import { byColumn } from '../by-column.ts';
import { plain } from './cells.ts';
import type { Group } from './footer.ts';
import { rowsIn, type Pages } from './pages.ts';

/** Some columns of some row groups. A column of a group is decoded when one of its rows is read. */
export class Table {
  readonly rowCount: number;
  private readonly starts: number[] = [];
  private readonly groupOfRow: Uint32Array;
  private readonly decoded = new Map<SchemaTree, unknown[][]>();

  constructor(
    private readonly pages: Pages,
    private readonly groups: Group[],
  ) {
    let start = 0;

    this.rowCount = rowsIn(groups);
    this.groupOfRow = new Uint32Array(this.rowCount);
    for (const [place, { rowCount }] of groups.entries()) {
      this.starts.push(start);
      this.groupOfRow.fill(place, start, (start += rowCount));
    }
  }

  /** `shown` is applied to what is not a number, a text or a truth value. */
  attributes(columns: SchemaTree[], shown: (value: unknown) => unknown = plain): Attributes {
    const { pages, groups, starts, groupOfRow, decoded } = this;
    const fields = columns.map(({ element }) => element.name);

    return byColumn(fields, (place) => {
      const column = columns[place]!;
      const byGroup = decoded.get(column) ?? [];
      decoded.set(column, byGroup);

      return (row) => {
        const group = groupOfRow[row]!;
        const cell = (byGroup[group] ??= pages.rows(groups[group]!, column))[row - starts[group]!];

        return typeof cell === 'object' || typeof cell === 'bigint' ? shown(cell) : cell;
      };
    });
  }
}
