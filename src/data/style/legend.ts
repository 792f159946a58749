import type { LegendEntry } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { KINDS, POINT, POLYGON } from '../geometry/shapes.ts';
import { titleField } from '../query/title.ts';
import { textOf } from '../values.ts';
import { CLEAR, cssOf } from './color.ts';
import { mainColorOf, type Look } from './ink.ts';
import { styleLooksOf, viewingOf, type Layer } from './looks.ts';
import { isStyleField } from './simplestyle.ts';

const MAX_ENTRIES = 24;
/** A look may stand for a few values, as when two bus routes share a colour. */
const MAX_VALUES_PER_LOOK = 3;
/** Sizes on the ground are shown as on a street map. */
const METERS_PER_PIXEL = 2;

interface Group {
  swatch: Omit<LegendEntry, 'count' | 'label'>;
  features: number[];
}

export function colorsOf({ inks, pin }: Look, kind: number): Group['swatch'] {
  const coats = inks[kind]!;
  const top = coats.findLast(({ marks }) => !marks) ?? coats.at(-1);
  const fill = coats.find((ink) => ink.fill.a > 0)?.fill;
  const outline = kind === POLYGON && coats.findLast(({ width }) => width > 0);

  return {
    kind: KINDS[kind]!,
    color: cssOf((kind === POLYGON ? fill : top && mainColorOf(top)) ?? CLEAR),
    ...(outline && { outline: cssOf(outline.stroke) }),
    ...(kind === POINT && pin?.symbol && pin.symbol !== 'text' && { symbol: pin.symbol }),
  };
}

/** The features behind each distinct swatch, in order of first appearance. */
function groupsOf(layer: Layer): Group[] {
  const { shapes, rendering } = layer.dataset;
  const style = { ...layer.style, minScale: undefined, maxScale: undefined };
  const { classOf, byClass } = styleLooksOf(
    { ...layer, style },
    viewingOf(style, METERS_PER_PIXEL),
  );
  const { partKinds, partFeatures } = shapes.arrays;
  const bySwatch = new Map<string, Group>();
  const byClassAndKind: Group[] = [];

  shapes.parts.forEach((part) => {
    const feature = partFeatures[part]!;
    if (rendering?.groups[classOf[feature]!]!.renderer) return;

    const kind = partKinds[part]!;
    const slot = classOf[feature]! * KINDS.length + kind;

    if (!byClassAndKind[slot]) {
      const swatch = colorsOf(byClass[classOf[feature]!]!, kind);
      const key = JSON.stringify(swatch);

      if (!bySwatch.has(key)) bySwatch.set(key, { swatch, features: [] });
      byClassAndKind[slot] = bySwatch.get(key)!;
    }

    const { features } = byClassAndKind[slot];
    if (features.at(-1) !== feature) features.push(feature);
  });

  return [...bySwatch.values()];
}

/** Each group's values of a field, if the look follows that field. */
function valuesByGroup(dataset: Dataset, field: string, groups: Group[]): string[][] | undefined {
  const column = dataset.attributes.column(field);
  const owners = new Map<string, Group>();
  const found: string[][] = [];

  for (const group of groups) {
    const values: string[] = [];

    for (const feature of group.features) {
      const value = textOf(column(feature)).trim();
      const key = `${group.swatch.kind} ${value}`;
      if (owners.get(key) === group) continue;
      if (owners.has(key) || values.push(value) > MAX_VALUES_PER_LOOK) return undefined;

      owners.set(key, group);
    }
    found.push(values);
  }

  return found;
}

/** Labels from the field that explains the looks with the fewest values; words before codes. */
function labelsOf({ dataset, style }: Layer, groups: Group[]): string[] {
  const kinds = new Set(groups.map(({ swatch }) => swatch.kind));
  if (groups.length === kinds.size) return [];

  const title = titleField(dataset, style.label);
  const [best] = dataset.attributes.fields
    .filter((field) => !isStyleField(field))
    .flatMap((field) => {
      const values = valuesByGroup(dataset, field, groups);
      const all = values?.flat() ?? [];
      const isCode = !all.some((value) => /\p{L}/u.test(value));

      return values && all.length < groups.length * 2
        ? { values, count: all.length, isCode: +isCode, isTitle: +(field === title) }
        : [];
    })
    .sort((a, b) => a.count - b.count || a.isCode - b.isCode || b.isTitle - a.isTitle);

  return best?.values.map((values) => values.filter(Boolean).join(' / ')) ?? [];
}

/** One entry per distinct look that no renderer gives. Of too many, the most used are kept. */
function plainEntries(layer: Layer): LegendEntry[] {
  const all = groupsOf(layer);
  const mostUsed = new Set(
    all.toSorted((a, b) => b.features.length - a.features.length).slice(0, MAX_ENTRIES),
  );
  const groups = all.filter((group) => mostUsed.has(group));
  const labels = labelsOf(layer, groups);

  return groups.map(({ swatch, features }, place) => ({
    ...swatch,
    ...(labels[place] && { label: labels[place] }),
    count: features.length,
  }));
}

/** The classes of the layer's renderers in their order, then the looks of its other features. */
export function legendOf(layer: Layer): LegendEntry[] {
  const classes = layer.dataset.rendering?.legend(viewingOf(layer.style, METERS_PER_PIXEL));

  return [...(classes ?? []), ...plainEntries(layer)];
}
