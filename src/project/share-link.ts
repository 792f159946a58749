/** Links to a view. KASUGAI Canvas writes and reads the query; the rest is in the fragment. */
import { DEEPEST_DIVE, MAX_HEIGHT, type Pose } from './camera.ts';

/** What an address says. Nothing in it is trusted. */
export interface SharedLink {
  /** Null if what it gives is no position on the earth. */
  pose?: Pose | null;
  project?: string;
  /** The URL of a project file. It outranks `project`. */
  kasc?: string;
  /** How the map differs from its file, packed. */
  changes?: string;
  /** Which of the page's maps is meant. */
  map?: string;
}

export type SharedView = SharedLink & { pose: Pose };

/** In the order in which they are written. */
const DECIMALS = { longitude: 6, latitude: 6, height: 1, pitch: 2, heading: 2 };
const IF_ABSENT: Partial<Pose> = { height: 2000, pitch: -30, heading: 0 };
const KEYS = Object.keys(DECIMALS) as (keyof Pose)[];
const FRAGMENT_KEYS = { map: 'kasugai-map', changes: 'kasugai' };

/** The parameters by which common CMSs name a page. Any other may hold a visitor's secrets. */
const NAMES_A_PAGE =
  /^(p|pid|id|page|(page|post|content|article|item|node|block|frame|cat|cur|site)_?(id|no)|pagename|post_type|option|view|title|action|lang|hl)$/i;
/** Longer than this, it is more likely a token. */
const PAGE_NAME = /^[^@]{1,24}$/;

const fragmentOf = ({ hash }: URL) => new URLSearchParams(hash.slice(1));

export const isLinkParameter = (name: string) =>
  [...KEYS, 'project', 'kasc', 'engine'].includes(name);

/**
 * The site's `shareBase`, else the page, with only that part of its query which tells what page it
 * is: what its `canonical` address has too, or what goes by a usual name.
 */
export function shareBaseOf(
  page: string,
  configured?: string,
  configUrl = page,
  canonical = '',
): URL {
  const isConfigured = !!configured && URL.canParse(configured, configUrl);
  const base = isConfigured ? new URL(configured, configUrl) : new URL(page);

  if (!isConfigured) {
    const published = new URLSearchParams(/\?[^#]*/.exec(canonical)?.[0]);
    const kept = [...base.searchParams].filter(
      ([name, value]) =>
        !isLinkParameter(name) &&
        (published.get(name) === value || (NAMES_A_PAGE.test(name) && PAGE_NAME.test(value))),
    );

    base.search = String(new URLSearchParams(kept));
    base.pathname = base.pathname.replace(/;jsessionid=[^/]*/i, '');
  }

  return Object.assign(base, { username: '', password: '', hash: '' });
}

function writePose(params: URLSearchParams, pose: Pose) {
  for (const key of KEYS) params.set(key, pose[key].toFixed(DECIMALS[key]));
}

/** What `link` leaves out stays as `base` has it. */
export function writeShareLink(base: URL, link: SharedLink): string {
  const url = new URL(base);
  const fragment = fragmentOf(url);
  const project = link.project ?? url.searchParams.get('project');

  if (link.pose) writePose(url.searchParams, link.pose);
  if (link.project) url.searchParams.delete('kasc');
  if (project) {
    url.searchParams.delete('project');
    url.searchParams.set('project', project);
  }
  if (link.kasc) url.searchParams.set('kasc', link.kasc);
  if (link.map) fragment.set(FRAGMENT_KEYS.map, link.map);
  if (link.changes) fragment.set(FRAGMENT_KEYS.changes, link.changes);
  url.hash = String(fragment);

  return url.href;
}

/** The page's address with the camera in its fragment, as KASUGAI Canvas keeps it. */
export function withView(page: URL, view: SharedView): string {
  const url = new URL(page);
  const fragment = fragmentOf(url);

  writePose(fragment, view.pose);
  if (!view.changes) fragment.delete(FRAGMENT_KEYS.changes);
  if (!view.kasc && url.searchParams.has('kasc')) url.searchParams.delete('kasc');
  url.hash = String(fragment);

  return writeShareLink(url, { ...view, pose: undefined });
}

/** The fragment outranks the query, key by key. */
function poseIn(url: URL): Pose | null | undefined {
  const fragment = fragmentOf(url);
  const given = (key: keyof Pose) => (fragment.get(key) ?? url.searchParams.get(key))?.trim();
  if (!given('latitude') && !given('longitude')) return undefined;

  const pose = Object.fromEntries(
    KEYS.map((key) => [key, Number(given(key) || IF_ABSENT[key])]),
  ) as Record<keyof Pose, number>;
  const { latitude, longitude, height, pitch, heading } = pose;
  const isValid =
    KEYS.every((key) => Number.isFinite(pose[key])) &&
    Math.max(Math.abs(latitude), Math.abs(longitude) / 2, Math.abs(pitch)) <= 90;
  if (!isValid) return null;

  return {
    ...pose,
    height: Math.max(DEEPEST_DIVE, Math.min(MAX_HEIGHT, height)),
    heading: heading % 360,
  };
}

/** Has only the keys that the address gives. */
export function readLink(url: URL): SharedLink {
  const fragment = fragmentOf(url);
  const parts = {
    pose: poseIn(url),
    project: url.searchParams.get('project') || undefined,
    kasc: url.searchParams.get('kasc') || undefined,
    changes: fragment.get(FRAGMENT_KEYS.changes) ?? undefined,
    map: fragment.get(FRAGMENT_KEYS.map) ?? undefined,
  };

  return Object.fromEntries(Object.entries(parts).filter(([, value]) => value !== undefined));
}

/** Undefined unless it names a position on the earth. */
export function readShareLink(url: URL): SharedView | undefined {
  const { pose, ...rest } = readLink(url);

  return pose ? { pose, ...rest } : undefined;
}

/** Whether the fragment is a link's, and not one of the page's own anchors. */
export function hasLinkFragment(url: URL): boolean {
  return [...KEYS, FRAGMENT_KEYS.changes].some((key) => fragmentOf(url).get(key));
}

/** Whether both name one page, whatever follows the path. */
export function isSamePage(one: URL, other: URL): boolean {
  const pageOf = ({ protocol, host, pathname }: URL) =>
    `${protocol}//${host}${pathname.replace(/\/(index\.html?)?$/, '')}`;

  return pageOf(one) === pageOf(other);
}
