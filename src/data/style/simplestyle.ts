import { perDataset } from '../dataset.ts';
import { isEmpty, numberOf, textOf } from '../values.ts';
import { parseColor } from './color.ts';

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

export const styleClasses = perDataset(({ attributes, shapes }): StyleClasses => {
  const classOf = new Uint32Array(shapes.featureTotal);
  let styles: OwnStyle[] = [{}];

  // Each property splits the classes so far by its values, so a value is parsed once per class.
  for (const field of attributes.fields.filter(isStyleField)) {
    const column = attributes.column(field);
    const splits = styles.map(() => new Map<unknown, number>());
    const refined: OwnStyle[] = [];

    for (let feature = 0; feature < classOf.length; feature++) {
      const value = column(feature);
      const split = splits[classOf[feature]!]!;

      if (!split.has(value)) {
        split.set(value, refined.length);
        refined.push({ ...styles[classOf[feature]!], [field]: PROPERTIES[field](value) });
      }
      classOf[feature] = split.get(value)!;
    }
    styles = refined;
  }

  return { classOf, styles };
});
