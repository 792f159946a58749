/** A dataset as a table: the numbers of its rows, and a call back for each value. */
import { HANDLE_SPAN, type ColumnKey, type LayerOutline, type Outline } from '../job.ts';
import type { Program } from './program.ts';
import { isSameName, type Field } from './scope.ts';
import { INTEGER, kindOf, type Kind, type Read, type Scan, type Term } from './term.ts';

/** What GeoPackage, GDAL and GeoJSON call a feature's id. */
const ID_NAMES = ['fid', 'ogc_fid', 'id'];
/** A feature's place in its layer, which `showFeature` takes. */
const INDEX_NAMES = ['feature_index', 'rowid'];

export class TableScan implements Scan {
  readonly name: string;
  readonly row: string;
  /** What stands in FROM. */
  readonly sql: string;
  private readonly stored = new Map<string, string>();

  /** Storing lets SQLite index the columns, for a table that it reads more than once. */
  constructor(
    private readonly program: Program,
    private readonly outline: Outline | LayerOutline,
    readonly isStored: boolean,
  ) {
    this.name = program.newName();

    const kept = 'kept' in outline && outline.kept;
    const isKept =
      kept && program.call(`${this.name} kept`, ([row]) => kept[row as number]!, ['i']);
    const rows = `FROM numbers WHERE i < ${outline.rowCount} ${isKept ? `AND ${isKept}` : ''}`;

    this.row = `${this.name}.i`;
    this.sql = isStored ? this.name : `(SELECT i ${rows}) AS ${this.name}`;
    program.mostRows = Math.max(program.mostRows, outline.rowCount);
    if (!isStored) return;

    program.preamble.push(() => {
      const columns = [...this.stored].map(([sql, name]) => `${sql} AS ${name}`);

      return `${this.name} AS MATERIALIZED (SELECT ${['i', ...columns].join(', ')} ${rows})`;
    });
  }

  column(key: string, read: Read): string {
    const sql = this.program.call(key, ([row]) => read(row as number), [
      this.isStored ? 'i' : this.row,
    ]);
    if (!this.isStored) return sql;
    if (!this.stored.has(sql)) this.stored.set(sql, `c${this.stored.size}`);

    return `${this.name}.${this.stored.get(sql)}`;
  }

  fields(): Field[] {
    const { id, fields: names, geometry, hasIds } = this.outline;
    const isFree = (name: string) => !names.some((taken) => isSameName(taken, name));
    const fields: Field[] = names.map((name, field) => ({
      name,
      term: () => this.held(field),
      origin: { id, field, row: this.row },
    }));

    if (geometry) {
      fields.push({
        name: geometry.name,
        term: () => this.geometry(),
        isGeometry: true,
        isHidden: geometry.isImplied,
      });
    }
    for (const name of hasIds ? ID_NAMES.filter(isFree) : []) {
      fields.push({ name, term: () => this.held('id'), isHidden: true });
    }
    for (const name of 'kept' in this.outline ? INDEX_NAMES.filter(isFree) : []) {
      fields.push({ name, term: () => this.term('index', INTEGER, (row) => row), isHidden: true });
    }

    return fields;
  }

  /** The feature's id, or its number from 1. */
  id(): Term {
    return this.outline.hasIds
      ? this.held('id')
      : this.term('number', { type: 'number', scale: 0 }, (row) => row + 1);
  }

  private term(key: string | number, kind: Kind, read: Read): Term {
    return { ...kindOf(kind), sql: this.column(`${this.name} ${key}`, read), read, scan: this };
  }

  private held(key: ColumnKey): Term {
    const { id, isPart } = this.outline;
    const column = this.program.setting.holdings.column(id, key);
    if (!column) this.program.need({ id, key });

    const { read = () => null, kind = { type: 'null' } } = column ?? {};

    return this.term(key, isPart && kind.spells === 'words' ? { type: 'text' } : kind, read);
  }

  private geometry(): Term {
    const { id } = this.outline;
    const isPlaced = this.held('placed').read!;

    this.program.setting.geometries.tables.add(id);

    return this.term('geometry', { type: 'geometry' }, (row) =>
      isPlaced(row) ? id * HANDLE_SPAN + row : null,
    );
  }
}
