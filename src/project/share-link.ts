/** Links to a view, as KASUGAI Canvas writes and reads them. */
import { MAX_HEIGHT, MIN_HEIGHT, type Pose } from './camera.ts';

export interface SharedView {
  pose: Pose;
  project?: string;
}

/** In the order in which they are written. */
const DECIMALS = { longitude: 6, latitude: 6, height: 1, pitch: 2, heading: 2 };
const IF_ABSENT: Partial<Pose> = { height: 2000, pitch: -30, heading: 0 };
const KEYS = Object.keys(DECIMALS) as (keyof Pose)[];

/** The site's `shareBase`, else the page without its query, which may hold a visitor's secrets. */
export function shareBaseOf(page: string, configured?: string, configUrl = page): URL {
  const isConfigured = !!configured && URL.canParse(configured, configUrl);
  const base = isConfigured ? new URL(configured, configUrl) : new URL(page);

  return Object.assign(
    base,
    { username: '', password: '', hash: '' },
    isConfigured || { search: '' },
  );
}

export function writeShareLink(base: URL, { pose, project }: SharedView): string {
  const link = new URL(base);

  for (const key of KEYS) link.searchParams.set(key, pose[key].toFixed(DECIMALS[key]));
  if (project) link.searchParams.set('project', project);

  return link.href;
}

/** Undefined unless it names a position on the earth. The fragment outranks the query, key by key. */
export function readShareLink({ hash, searchParams }: URL): SharedView | undefined {
  const fragment = new URLSearchParams(hash.slice(1));
  const read = (key: keyof Pose) =>
    Number((fragment.get(key) ?? searchParams.get(key))?.trim() || IF_ABSENT[key]);
  const pose = Object.fromEntries(KEYS.map((key) => [key, read(key)])) as Record<
    keyof Pose,
    number
  >;
  const { latitude, longitude, height, pitch, heading } = pose;
  const isValid =
    KEYS.every((key) => Number.isFinite(pose[key])) &&
    Math.max(Math.abs(latitude), Math.abs(longitude) / 2, Math.abs(pitch)) <= 90;
  if (!isValid) return undefined;

  return {
    pose: {
      ...pose,
      height: Math.max(MIN_HEIGHT, Math.min(MAX_HEIGHT, height)),
      heading: heading % 360,
    },
    project: searchParams.get('project') || undefined,
  };
}

/** Whether both name one page, whatever follows the path. */
export function isSamePage(one: URL, other: URL): boolean {
  const pageOf = ({ protocol, host, pathname }: URL) =>
    `${protocol}//${host}${pathname.replace(/\/(index\.html?)?$/, '')}`;

  return pageOf(one) === pageOf(other);
}
