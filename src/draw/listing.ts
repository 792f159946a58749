import { wrapLongitude } from '../ellipsoid.ts';
import type { Route } from '../fly/route.ts';
import type { Routes } from '../fly/routes.ts';
import type { Shelf } from '../shelf.ts';
import { DEFAULT_COLOR } from './checked.ts';
import { MAX_POINTS, type Drawing, type StoredDrawing } from './drawing.ts';

type Drawn = Pick<Shelf<StoredDrawing>, 'items'>;
type Stored = Pick<Routes['stored'], 'items'>;

const pointsOf = ({ vertices }: Route) =>
  Array.from({ length: vertices.length / 3 }, (_, at) => ({
    latitude: vertices[at * 3 + 1]!,
    longitude: wrapLongitude(vertices[at * 3]!),
  }));

function byAge(a: Drawing, b: Drawing): number {
  return a.created + a.id < b.created + b.id ? -1 : 1;
}

function list({ items }: Drawn, routes: Stored) {
  const records = [...items].map(([id, record]): Drawing => ({ ...record, id }));
  const drawn = records.filter(({ kind }) => kind !== 'route');
  const others: Drawing[] = [];

  for (const [name, route] of routes.items) {
    if (route.vertices.length > MAX_POINTS * 3) continue;

    const { added } = route;
    const record = records.find((one) => one.route === added);
    const own = { kind: 'route', name, points: pointsOf(route), route: added } as const;
    const created = new Date(added).toJSON();

    if (record) drawn.push({ ...record, ...own });
    else others.push({ id: `r${added.toString(36)}`, color: DEFAULT_COLOR, created, ...own });
  }

  return { drawn: drawn.sort(byAge), all: [...drawn, ...others].sort(byAge) };
}

/**
 * Joins the drawings and the stored routes. A route's name and points are the route store's, so the
 * fly tools and the drawing tools never disagree; its record here adds only its colour and its age.
 */
export class Listing {
  private latest?: { from: unknown[]; lists: ReturnType<typeof list> };

  constructor(
    private readonly drawn: Drawn,
    private readonly routes: Stored,
  ) {}

  get current() {
    const from = [this.drawn.items, this.routes.items];

    if (!this.latest?.from.every((items, at) => items === from[at]))
      this.latest = { from, lists: list(this.drawn, this.routes) };

    return this.latest.lists;
  }
}
