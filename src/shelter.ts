/** What a shelter is for and whether it is open, as lines, tools and the screen all name it. */
import type { Phrase } from './language.ts';
import type { Layer } from './project/model.ts';

/** The eight that Japan designates emergency evacuation sites for. */
export const HAZARD_NAMES = {
  flood: { en: 'Flood', ja: '洪水' },
  inlandFlood: { en: 'Inland flood', ja: '内水氾濫' },
  landslide: { en: 'Landslide', ja: '土砂災害' },
  stormSurge: { en: 'Storm surge', ja: '高潮' },
  earthquake: { en: 'Earthquake', ja: '地震' },
  tsunami: { en: 'Tsunami', ja: '津波' },
  fire: { en: 'Large fire', ja: '大規模な火事' },
  volcano: { en: 'Volcanic activity', ja: '火山現象' },
} satisfies Record<string, Phrase>;

/** A crowded shelter is open, and still takes people. */
export const STATUS_NAMES = {
  open: { en: 'Open', ja: '開設中' },
  crowded: { en: 'Open but crowded', ja: '開設中（混雑）' },
  full: { en: 'Full', ja: '満員' },
  closed: { en: 'Closed', ja: '未開設・閉鎖' },
  unknown: { en: 'Status unknown', ja: '開設状況不明' },
} satisfies Record<string, Phrase>;

export type Hazard = keyof typeof HAZARD_NAMES;
export type ShelterStatus = keyof typeof STATUS_NAMES;

export const HAZARDS = Object.keys(HAZARD_NAMES) as Hazard[];
export const STATUSES = Object.keys(STATUS_NAMES) as ShelterStatus[];

/** In place of a column: every feature of the layer is for the hazard. */
export const EVERY_FEATURE = '*';

/** A line's `hazards=` and `status=`. */
export interface ShelterColumns {
  /** A column that serves no hazard of its own lists hazards in its cells. */
  hazards: { column: string; serves: Hazard[] }[];
  status?: string;
}

/** What the data says of one shelter. It does not say about a hazard that is in none of the three. */
export interface Shelter {
  status: ShelterStatus;
  /** What the status cell holds, if that could not be read. */
  statusText?: string;
  /** What the data said before it went stale. */
  lastStatus?: ShelterStatus;
  hazards: Hazard[];
  /** Those that it is for on a condition, each with the data's own words. */
  conditional?: Partial<Record<Hazard, string>>;
  notFor: Hazard[];
}

export function shelterColumnsOf({ source }: Layer): ShelterColumns | undefined {
  return source.kind === 'vector' ? source.data.shelter : undefined;
}

/** The hazards that a layer's line names. A column that lists hazards may hold any. */
export function hazardsOf(layer: Layer): Hazard[] {
  const columns = shelterColumnsOf(layer)?.hazards ?? [];

  return HAZARDS.filter((hazard) =>
    columns.some(({ serves }) => serves.length === 0 || serves.includes(hazard)),
  );
}

export function fitFor({ hazards, conditional, notFor }: Shelter, hazard: Hazard) {
  if (hazards.includes(hazard)) return 'yes';
  if (conditional?.[hazard] !== undefined) return 'conditional';

  return notFor.includes(hazard) ? 'no' : 'unknown';
}

/** It is not known to turn people away. */
export const isTaking = (status: ShelterStatus) => status !== 'closed' && status !== 'full';

/** The same row, as data that could not be updated knows it. */
export function outdated<Row extends { shelter?: Shelter }>(row: Row): Row {
  const { shelter } = row;
  if (!shelter || shelter.status === 'unknown') return row;

  return { ...row, shelter: { ...shelter, status: 'unknown', lastStatus: shelter.status } };
}
