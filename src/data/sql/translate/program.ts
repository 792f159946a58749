/** What a translation leaves behind beside its SQL: functions for SQLite to call, and needs. */
import type { Bbox } from '../../contract.ts';
import { BYTES_PER_CHARACTER, type Budget } from '../engine/budget.ts';
import type { Geometries } from '../engine/geometries.ts';
import type { Holdings } from '../engine/holdings.ts';
import type { Need } from '../job.ts';
import { MAX_TERMS, MAX_VALUE_BYTES } from '../limits.ts';
import { tooComplex } from '../problems.ts';
import type { Scalar } from '../scalars.ts';
import type { Spatial } from '../spatial/spatial.ts';
import type { Dialect } from '../syntax/tree.ts';
import { isConstant, kindOf, type Kind, type Read, type Term } from './term.ts';

const UNREAD_EXAMPLES = 3;

/** SQL calls one as `js(number, …)`. */
export type Site = (values: Scalar[]) => Scalar;

export interface Setting {
  dialect: Dialect;
  view: Bbox | undefined;
  holdings: Holdings;
  geometries: Geometries;
  budget: Budget;
  /** Undefined until a query has needed it. */
  spatial: Spatial | undefined;
}

export interface Application {
  /** With the arguments, it tells one computation from another. */
  name: string;
  returns: Kind;
  run: Site;
  /** Otherwise a NULL argument gives NULL. */
  takesNull?: boolean;
  /** It never throws and keeps nothing, so it may run for rows that the query would skip. */
  isHarmless?: boolean;
}

function once(read: Read): Read {
  let value: Scalar | undefined;

  return () => (value === undefined ? (value = read(0)) : value);
}

export class Program {
  readonly sites: Site[] = [];
  /** While anything is missing, the translation is only good for finding out what. */
  readonly needs = new Map<string, Need>();
  needsSpatial = false;
  /** The tables that the statement defines first, known once all of it is translated. */
  readonly preamble: (() => string)[] = [];
  mostRows = 0;
  /** The tables so far that are looked up by place. */
  probeCount = 0;
  /** By column, texts that were taken for NULL where a number or a time was needed. */
  readonly unread = new Map<string, Set<string>>();
  private readonly places = new Map<string, number>();
  private names = 0;
  private terms = 0;

  constructor(readonly setting: Setting) {}

  get isQgis(): boolean {
    return this.setting.dialect === 'qgis';
  }

  get isComplete(): boolean {
    return this.needs.size === 0 && !this.needsSpatial;
  }

  /** For a term that looks inside geometries, which may come from any table. */
  needShapes(): void {
    const { geometries, holdings } = this.setting;

    for (const id of geometries.tables) if (!holdings.shapes(id)) this.need({ id, key: 'shapes' });
  }

  /** No name that a user wrote enters the SQL. */
  newName(): string {
    return `t${++this.names}`;
  }

  count({ sql }: Term): void {
    if (++this.terms > MAX_TERMS || sql.length > MAX_VALUE_BYTES) throw tooComplex();
  }

  noteUnread(column: string, text: string): void {
    const texts = this.unread.get(column) ?? new Set();

    if (texts.size < UNREAD_EXAMPLES) this.unread.set(column, texts.add(text));
  }

  need(need: Need): void {
    this.needs.set(`${need.id} ${need.key}`, need);
  }

  /** Equal computations get equal SQL, by which GROUP BY knows them. */
  call(key: string, site: Site, args: string[]): string {
    if (!this.places.has(key)) this.places.set(key, this.sites.push(site) - 1);

    return `js(${[this.places.get(key), ...args].join(', ')})`;
  }

  /** The value in a row, which an outer join may have left out. */
  readRow(key: string, read: Read, row: string): string {
    return this.call(key, ([number]) => (number === null ? null : read(number as number)), [row]);
  }

  /** A function of ours as a term. On one table's columns it runs without a trip through SQLite. */
  apply({ name, returns, run, takesNull, isHarmless }: Application, args: Term[]): Term {
    const key = `${name}(${args.map(({ sql, type, scale }) => `${sql}${type}${scale}`).join()})`;
    const hold = this.setting.budget.newPlace();
    const checked: Site = (values) => {
      const value = takesNull || !values.includes(null) ? run(values) : null;
      if (typeof value === 'string') hold(value.length * BYTES_PER_CHARACTER);

      return Number.isNaN(value) ? null : value;
    };
    const read: Read = (row) => checked(args.map((arg) => arg.read!(row)));
    const varying = args.filter((arg) => !isConstant(arg));
    const scan = varying[0]?.scan;

    if (varying.length === 0) {
      const fixed = once(read);

      return { ...kindOf(returns), sql: this.call(key, () => fixed(0), []), read: fixed };
    }

    // An outer join makes a joined table's column NULL, where this function might not.
    const mayRunEarly =
      scan?.reading === 'once' || (!takesNull && (isHarmless || scan?.reading === 'probed'));
    if (scan && mayRunEarly && varying.every((arg) => arg.scan === scan)) {
      return { ...kindOf(returns), sql: scan.column(key, read), read, scan };
    }

    const site: Site = (passed) => {
      let next = 0;

      return checked(
        args.map((arg) => (isConstant(arg) ? arg.read(0) : (passed[next++] as Scalar))),
      );
    };

    return {
      ...kindOf(returns),
      sql: this.call(
        key,
        site,
        varying.map(({ sql }) => sql),
      ),
    };
  }
}
