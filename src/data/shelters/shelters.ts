/** Makes shelters of a dataset's features, by the columns that its line names. */
import type { Phrase } from '../../language.ts';
import { notFound } from '../../names.ts';
import {
  EVERY_FEATURE,
  HAZARDS,
  type Hazard,
  type Shelter,
  type ShelterColumns,
} from '../../shelter.ts';
import type { Column } from '../attributes.ts';
import type { Dataset } from '../dataset.ts';
import { fieldNamed } from '../query/title.ts';
import { groupBy } from '../style/groups.ts';
import { excerpt, textOf } from '../values.ts';
import { fitOf, fitsListedIn, statusOf, type Fit } from './cells.ts';

const MAX_QUOTED_VALUES = 3;

/** Features whose cells agree share one `Shelter`. */
export interface Shelters {
  kindOf: Uint32Array;
  kinds: Shelter[];
  /** Those that the data tells about. */
  hazards: Hazard[];
  /** The line names a status column, whether or not the data has it. */
  hasStatus: boolean;
}

/** What one column says of each kind of shelter. */
interface Source {
  name: string;
  serves: Hazard[];
  fit(kind: number, hazard: Hazard): Fit;
}

/** Where they differ, as a city's columns for two rivers may, it holds only in part. */
function joined(fits: { name: string; fit: Fit }[]): Fit {
  const first = fits[0]!.fit;
  if (fits.length === 1 || fits.every(({ fit }) => fit === first)) return first;

  const remarks = fits.flatMap(({ name, fit }) => {
    if (typeof fit !== 'string') return `${name}: ${fit.remark}`;

    return `${name}: ${{ yes: '○', no: '×', unknown: '?' }[fit]}`;
  });
  const holds = fits.some(({ fit }) => fit !== 'no' && fit !== 'unknown');

  return holds ? { remark: remarks.join(', ') } : 'unknown';
}

function listSource(name: string, cells: unknown[]): Source {
  const lists = cells.map(fitsListedIn);

  return {
    name,
    serves: HAZARDS.filter((hazard) => lists.some((list) => list?.some(([one]) => one === hazard))),
    fit(kind, hazard) {
      const fits = lists[kind]?.flatMap(([one, fit]) => (one === hazard ? fit : []));
      if (!fits) return 'unknown';
      if (fits.includes('yes') && fits.includes('no')) return 'unknown';

      return fits.find((fit) => fit !== 'yes') ?? fits[0] ?? 'no';
    },
  };
}

function flagSource(name: string, serves: Hazard[], cells?: unknown[]): Source {
  const fits = cells?.map(fitOf);

  return { name, serves, fit: (kind) => fits?.[kind] ?? 'unknown' };
}

function shelterOf(kind: number, sources: Source[], statusCell: unknown): Shelter {
  const status = statusOf(statusCell);
  const statusText = status === 'unknown' && excerpt(textOf(statusCell).trim());
  const shelter: Shelter = { status, ...(statusText && { statusText }), hazards: [], notFor: [] };

  for (const hazard of HAZARDS) {
    const fits = sources
      .filter(({ serves }) => serves.includes(hazard))
      .map((source) => ({ name: source.name, fit: source.fit(kind, hazard) }));
    const fit = fits.length > 0 ? joined(fits) : 'unknown';

    if (fit === 'yes') shelter.hazards.push(hazard);
    else if (fit === 'no') shelter.notFor.push(hazard);
    else if (fit !== 'unknown') (shelter.conditional ??= {})[hazard] = fit.remark;
  }

  return shelter;
}

function missingColumn(name: string, { attributes }: Dataset): Phrase {
  const { en, ja } = notFound({ en: 'column', ja: '列' }, name, attributes.fields).problem;

  return {
    en: `What hazards= or status= reads from this column is unknown. ${en}`,
    ja: `hazards= または status= に指定した列がないため、その内容は「不明」として扱います。${ja}`,
  };
}

const listsNothing = (name: string): Phrase => ({
  en: `Neither the name of the column "${name}" nor its cells name a hazard. Say which it is for, as in hazards=flood:${name}.`,
  ja: `列「${name}」は、列名からも値からも災害の種類を読み取れません。hazards=flood:${name} のように指定してください。`,
});

function unreadStatuses(kinds: Shelter[]): Phrase[] {
  const texts = [...new Set(kinds.flatMap(({ statusText }) => statusText ?? []))];
  const quoted = texts.slice(0, MAX_QUOTED_VALUES);
  if (quoted.length === 0) return [];

  return [
    {
      en: `A status such as "${quoted.join('", "')}" is shown as unknown. Write open, crowded, full or closed.`,
      ja: `「${quoted.join('」「')}」などの開設状況は読み取れないため「不明」と表示します。開設中、混雑、満員、未開設、閉鎖のいずれかで入力してください。`,
    },
  ];
}

export function withShelters(dataset: Dataset, { hazards, status }: ShelterColumns): Dataset {
  const names = [...hazards.map(({ column }) => column), ...(status ? [status] : [])];
  const columns = new Map<string, Column>();
  const warnings: Phrase[] = [];

  for (const name of new Set(names)) {
    const field = fieldNamed(dataset, name);

    if (name === EVERY_FEATURE) columns.set(name, () => true);
    else if (field === undefined) warnings.push(missingColumn(name, dataset));
    else columns.set(name, dataset.attributes.column(field));
  }

  const { groupOf, firsts } = groupBy([...columns.values()], dataset.shapes.featureTotal);
  const cellsOf = (name = '') => (columns.has(name) ? firsts.map(columns.get(name)!) : undefined);
  const sources = hazards.map(({ column, serves }) =>
    serves.length > 0
      ? flagSource(column, serves, cellsOf(column))
      : listSource(column, cellsOf(column) ?? []),
  );
  const found = sources.filter(({ name }) => columns.has(name));
  const statuses = cellsOf(status);
  const kinds = firsts.map((_, kind) => shelterOf(kind, sources, statuses?.[kind]));
  const mute = found.filter(({ serves }) => serves.length === 0 && kinds.length > 0);

  return {
    ...dataset,
    warnings: [
      ...dataset.warnings,
      ...warnings,
      ...mute.map(({ name }) => listsNothing(name)),
      ...unreadStatuses(kinds),
    ],
    shelters: {
      kindOf: groupOf,
      kinds,
      hazards: HAZARDS.filter((hazard) => found.some(({ serves }) => serves.includes(hazard))),
      hasStatus: !!status,
    },
  };
}
