/** A table that gives only the rows near a geometry. The query's own condition then tests each. */
import type { PlaceIndex } from '../spatial/place-index.ts';
import { convert, toNumber } from './convert.ts';
import { translate } from './expression.ts';
import { scopeOf, type Link } from './links.ts';
import type { Site } from './program.ts';
import type { Scope } from './scope.ts';
import type { From } from './tables.ts';
import type { Scan, Term } from './term.ts';

/** Rows that are read by number. In SQL, a row's number is `name.value`. */
export interface Indexable extends Scan {
  readonly name: string;
  readonly rowCount: number;
  has(row: number): boolean;
  /** SQL that makes the rows readable. Its value changes when they do. */
  load(): string;
  /** Where an index of a term can be kept for later queries. */
  ownerOf(term: Term): object | undefined;
}

/** What stands in FROM for the link's table. */
export function probed(around: Scope, link: Link, sources: From[]): () => string {
  const { program } = around;
  const { geometries, spatial } = program.setting;
  const rows = sources[link.table]!.rows!;
  const scope = scopeOf(
    around,
    link,
    sources.map(({ fields }) => fields),
  );
  const [own, probe] = [link.own, link.probe].map((expression) => {
    const term = translate(scope, expression);

    return convert(program, term.fleeting?.() ?? term, 'geometry');
  }) as [Term, Term];
  const reach = link.reach && toNumber(program, translate(scope, link.reach));
  const read = own.scan === rows ? own.read : undefined;
  let built: { edition: unknown; index: PlaceIndex } | undefined;

  program.probeCount++;

  const figureAt = (row: number) => {
    const handle = read!(row);

    return handle === null ? undefined : geometries.at(handle as number);
  };
  const near: Site = ([edition, handle, distance]) => {
    if (handle === null || distance === null) return null;
    // Only SQLite can work out such a geometry, as it must one that CASE chooses.
    if (!read)
      return JSON.stringify([...Array(rows.rowCount).keys()].filter((row) => rows.has(row)));

    const figure = geometries.at(handle as number);

    if (!built || built.edition !== edition) {
      built = {
        edition,
        index: spatial!.indexOf(rows.rowCount, figureAt, !!reach, rows.ownerOf(own)),
      };
    }

    return JSON.stringify(
      built.index.near(figure, Number(distance ?? 0)).filter((row) => rows.has(row)),
    );
  };

  return () => {
    const args = [rows.load(), probe.sql, ...(reach ? [reach.sql] : [])];

    return `json_each(${program.call(`${rows.name} near`, near, args)}) AS ${rows.name}`;
  };
}
