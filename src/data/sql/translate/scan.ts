/** A dataset as a table: the numbers of its rows, and a call back for each value. */
import { layerKindOf } from '../engine/holdings.ts';
import { HANDLE_SPAN, type ColumnKey, type LayerOutline, type Outline } from '../job.ts';
import type { Indexable } from './probe.ts';
import type { Program } from './program.ts';
import { isSameName, type Field } from './scope.ts';
import { INTEGER, kindOf, type Kind, type Read, type Reading, type Term } from './term.ts';

/** What GeoPackage, GDAL and GeoJSON call a feature's id. */
const ID_NAMES = ['fid', 'ogc_fid', 'id'];
/** A feature's place in its layer, which `showFeature` takes. */
const INDEX_NAMES = ['feature_index', 'rowid'];

export class TableScan implements Indexable {
  readonly name: string;
  readonly row: string;
  readonly rowCount: number;
  /** What stands in FROM, unless it is probed. */
  readonly sql: string;
  private readonly kept: Uint8Array | undefined;
  private readonly stored = new Map<string, string>();

  constructor(
    private readonly program: Program,
    private readonly outline: Outline | LayerOutline,
    readonly reading: Reading,
  ) {
    this.name = program.newName();
    this.row = `${this.name}.${reading === 'probed' ? 'value' : 'i'}`;
    this.rowCount = outline.rowCount;
    this.kept = 'kept' in outline ? outline.kept : undefined;

    const isKept = this.kept
      ? program.readRow(`${this.name} kept`, (row) => this.kept![row]!, 'i')
      : '1';
    const rows = `FROM numbers WHERE i < ${outline.rowCount} AND ${isKept}`;

    this.sql = reading === 'stored' ? this.name : `(SELECT i ${rows}) AS ${this.name}`;
    program.mostRows = Math.max(program.mostRows, outline.rowCount);
    if (reading !== 'stored') return;

    program.preamble.push(() => {
      const columns = [...this.stored].map(([sql, name]) => `${sql} AS ${name}`);

      return `${this.name} AS MATERIALIZED (SELECT ${['i', ...columns].join(', ')} ${rows})`;
    });
  }

  column(key: string, read: Read): string {
    if (this.reading !== 'stored') return this.program.readRow(key, read, this.row);

    const sql = this.program.readRow(key, read, 'i');
    if (!this.stored.has(sql)) this.stored.set(sql, `c${this.stored.size}`);

    return `${this.name}.${this.stored.get(sql)}`;
  }

  has(row: number): boolean {
    return this.kept?.[row] !== 0;
  }

  load(): string {
    return '0';
  }

  ownerOf({ sql }: Term): object | undefined {
    const isOwnGeometry = this.outline.geometry && sql === this.geometry().sql;

    return isOwnGeometry ? this.program.setting.holdings.shapes(this.outline.id) : undefined;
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
    else if ('kept' in this.outline)
      return this.term(key, layerKindOf(column, this.rowCount), column.read);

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
