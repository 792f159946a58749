/** The page's address is for one of its maps only: the one that it names, else the first. */
import { readLink, type SharedLink } from '../../project/share-link.ts';

/** Maps that have started, since one in a shadow tree cannot be looked up. */
const started = new Set<WeakRef<Element>>();
const seen = new WeakSet<Element>();

function mapsBeside(map: Element): Element[] {
  if (!seen.has(map)) started.add(new WeakRef(map));
  seen.add(map);

  const all = new Set([
    ...map.ownerDocument.querySelectorAll(map.localName),
    ...[...started].flatMap((one) => one.deref() ?? []),
  ]);

  return [...all].filter((one) => one.isConnected && one.getAttribute('address') !== 'ignore');
}

const nameOf = (map: Element, place: number) => map.id || String(place + 1);

/** What a link must call this map. Undefined if it is the one that an unnamed link opens. */
export function linkNameOf(map: Element): string | undefined {
  const place = mapsBeside(map).indexOf(map);

  return place > 0 ? nameOf(map, place) : undefined;
}

const CLOSED = 'kasugai closed link';

/** A link that the user has left is still in the address, which is the page's to change. */
export function noteClosed(isClosed: boolean): void {
  try {
    if (isClosed) sessionStorage.setItem(CLOSED, location.href);
    else sessionStorage.removeItem(CLOSED);
  } catch {
    // Without storage, a reload opens it again.
  }
}

/** Whether the page has come back to a link that the user had left. Following it anew opens it. */
export function wasClosed(): boolean {
  const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];

  try {
    return arrival?.type !== 'navigate' && sessionStorage.getItem(CLOSED) === location.href;
  } catch {
    return false;
  }
}

/** What the address asks of this map. Empty if it is for another. */
export function linkFor(map: Element): SharedLink {
  const link = readLink(new URL(location.href));
  const maps = mapsBeside(map);
  const meant = maps.find((one, place) => nameOf(one, place) === link.map) ?? maps[0];

  return meant === map ? link : {};
}
