import { perDataset } from '../dataset.ts';
import { isEmpty, numberOf, textOf } from '../values.ts';
import { parseColor } from './color.ts';
import { groupBy } from './groups.ts';

const PIN_HEIGHTS = new Map([
  ['small', 24],
  ['medium', 36],
  ['large', 48],
]);
const MAX_PIN_HEIGHT = 128;
export const MAX_STROKE_WIDTH = 64;

function upTo(max: number) {
  return (value: unknown) => {
    const number = numberOf(value);

    return number >= 0 && number <= max ? number : undefined;
  };
}

/** How each property is read. Undefined: the value is not valid, and the layer's style holds. */
const PROPERTIES = {
  'marker-color': parseColor,
  'marker-size': (value: unknown) =>
    PIN_HEIGHTS.get(textOf(value).trim().toLowerCase()) ??
    (upTo(MAX_PIN_HEIGHT)(value) || undefined),
  'marker-symbol': (value: unknown) => (isEmpty(value) ? undefined : textOf(value).trim()),
  stroke: parseColor,
  'stroke-width': upTo(MAX_STROKE_WIDTH),
  'stroke-opacity': upTo(1),
  fill: parseColor,
  'fill-opacity': upTo(1),
};

type Property = keyof typeof PROPERTIES;

/** What a feature says about its own look. */
export type OwnStyle = { [P in Property]?: ReturnType<(typeof PROPERTIES)[P]> };

export function isStyleField(field: string): field is Property {
  return Object.hasOwn(PROPERTIES, field);
}

/** A dataset's features, sorted into classes that have the same style of their own. */
export interface StyleClasses {
  classOf: Uint32Array;
  styles: OwnStyle[];
}

export const styleClasses = perDataset(({ attributes, shapes, isPlain }): StyleClasses => {
  const fields = isPlain ? [] : attributes.fields.filter(isStyleField);
  const columns = fields.map((field) => attributes.column(field));
  const { groupOf, firsts } = groupBy(columns, shapes.featureTotal);
  const styleOf = (feature: number): OwnStyle =>
    Object.fromEntries(
      fields.map((field, at) => [field, PROPERTIES[field](columns[at]!(feature))]),
    );

  return { classOf: groupOf, styles: firsts.map(styleOf) };
});
