/** Orders the tables of a FROM clause so that each can be looked up by place in what precedes it. */
import type { Join } from '../syntax/tree.ts';
import type { Link } from './links.ts';
import type { Table } from './tables.ts';

export interface Step {
  table: number;
  /** CROSS is an inner join that SQLite keeps in its place. */
  side: Join['side'] | 'CROSS';
  /** The joins whose conditions apply here. */
  ons: number[];
  link?: Link;
}

/** The order of tables that are all inner-joined. Few look-ups in a large table are the quickest. */
function innerOrder(tables: Table[], links: Link[]): number[] {
  const all = [...tables.keys()];
  const sizeOf = (table: number) => tables[table]!.rowCount ?? 0;
  const own = links.filter(({ table, needs }) => [table, ...needs].every((one) => one in tables));
  const [smallest] = own
    .flatMap(({ needs }) => needs)
    .sort((a, b) => sizeOf(a) - sizeOf(b) || a - b);
  const order = [own.find(({ needs }) => needs.length === 0)?.table ?? smallest ?? 0];

  while (order.length < tables.length) {
    const next = own.find((link) => !order.includes(link.table) && follows(link, order));

    order.push(next?.table ?? all.find((table) => !order.includes(table))!);
  }

  return order;
}

/** A look-up that is the same for every row is only worth making first. */
function follows({ needs }: Link, before: number[]): boolean {
  return needs.length > 0 ? needs.every((table) => before.includes(table)) : before.length === 0;
}

/** The steps in which tables can be looked up, if there are any. */
function reordered(joins: Join[], tables: Table[], links: Link[]): Step[] | undefined {
  const written = joins.map(({ side }, table) => ({ table, side, ons: [table] }));

  if (joins[1]?.side === 'RIGHT' && joins.slice(2).every(({ side }) => /INNER|LEFT/.test(side)))
    return [
      { table: 1, side: 'CROSS', ons: [] },
      { table: 0, side: 'LEFT', ons: [1] },
      ...written.slice(2),
    ];
  if (joins.some(({ side }) => /RIGHT|FULL/.test(side))) return undefined;

  const firstOuter = joins.findIndex(({ side }) => side !== 'INNER');
  const inner = tables.slice(0, firstOuter < 0 ? undefined : firstOuter);
  const leading = innerOrder(inner, links).map((table, place): Step => ({
    table,
    side: 'CROSS',
    ons: place === inner.length - 1 ? [...inner.keys()] : [],
  }));

  return [...leading, ...written.slice(inner.length)];
}

export function planJoins(joins: Join[], tables: Table[], links: Link[]): Step[] {
  // The condition of an outer join leaves out rows of its own table only.
  const narrows = ({ join }: Link, { side, ons }: Step) =>
    side === 'LEFT' ? join === ons[0] : join === undefined;
  const general = links.filter(({ join }) => join === undefined);
  const steps = (links.length > 0 && reordered(joins, tables, general)) || [];
  const order = steps.map(({ table }) => table);

  steps.forEach((step, place) => {
    step.link = links.find(
      (link) =>
        link.table === step.table && narrows(link, step) && follows(link, order.slice(0, place)),
    );
  });

  return steps.some(({ link }) => link)
    ? steps
    : joins.map(({ side }, table) => ({ table, side, ons: [table] }));
}
