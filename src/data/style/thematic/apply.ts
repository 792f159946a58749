/** Colours and sizes a layer by the values of its fields. */
import { ellipse, glyphOf, IDENTITY } from '../../../glyph.ts';
import type { Thematic } from '../../contract.ts';
import type { Dataset } from '../../dataset.ts';
import { LINE, POINT, POLYGON } from '../../geometry/shapes.ts';
import { fieldNamed } from '../../query/title.ts';
import { cssOf, faded, WHITE, type Color } from '../color.ts';
import { mainKindOf, placedIn } from '../groups.ts';
import { markedInk, type Look, type Marks } from '../ink.ts';
import { isCrowd } from '../looks.ts';
import type { Renderer, StyleClass, Viewing } from '../renderer.ts';
import type { OwnStyle } from '../simplestyle.ts';
import { classify, type Classification, type Schemes } from './classify.ts';
import { colorsFor, NO_VALUE_COLOR, OTHER_COLOR } from './colors.ts';

/** From the lowest class to the highest, in CSS px. */
const DIAMETERS = { few: [9, 40], crowd: [4, 18] } as const;
const WIDTHS = [1.5, 10] as const;
/** Fills must be denser than a plain layer's for their colours to be told apart. */
const MIN_FILL_OPACITY = 0.75;
const DISC_OPACITY = 0.85;
/** Of a feature that has no size. */
const BELOW_LOWEST = -0.1;
/** How much darker than its fill a polygon's outline is. */
const SHADE = 0.7;

interface Traits {
  color?: Color;
  /** From 0 for the lowest class to 1 for the highest. */
  size?: number;
}

const between = ([least, most]: readonly [number, number], share: number) =>
  least + (most - least) * share;

function disc(diameter: number, color: Color, at: Marks['at']) {
  const fill = faded(color, DISC_OPACITY);
  const figure = { shape: ellipse(diameter / 2, diameter / 2), matrix: IDENTITY };
  const glyph = glyphOf(
    [{ ...figure, fill: cssOf(fill), stroke: cssOf(WHITE), width: Math.min(diameter / 9, 1) }],
    diameter / 2 + 0.5,
  );

  return markedInk({ glyph, at }, fill);
}

function lookWith(
  { color, size }: Traits,
  own: OwnStyle,
  { plain, style }: Viewing,
  isCrowded: boolean,
): Look {
  const { fill, stroke, fillOpacity } = style.polygon;
  const colored = { ...own, ...(color && { 'marker-color': color, stroke: color }) };
  const look = plain({
    ...colored,
    ...(size !== undefined && { 'stroke-width': between(WIDTHS, size) }),
  });
  const shade = color && { r: color.r * SHADE, g: color.g * SHADE, b: color.b * SHADE, a: 1 };
  const area = plain({
    ...own,
    ...(color && { fill: color, 'fill-opacity': Math.max(fillOpacity, MIN_FILL_OPACITY) }),
    // An outline that was given a colour of its own keeps it.
    ...(shade && stroke === fill && style.polygon.strokeWidth > 0 && { stroke: shade }),
  });
  const [dot] = look.inks[POINT];
  if (size === undefined || !dot)
    return { ...look, inks: [look.inks[POINT], look.inks[LINE], area.inks[POLYGON]] };

  const diameter = between(DIAMETERS[isCrowded ? 'crowd' : 'few'], size);

  return {
    inks: [
      [disc(diameter, dot.stroke, 'first')],
      look.inks[LINE],
      [...area.inks[POLYGON], disc(diameter, shade ?? dot.stroke, 'inside')],
    ],
  };
}

const classesIn = ({ ranked, other, noValue }: Classification) =>
  [...ranked, other, noValue].filter((one) => !!one);

/** Tells the classes of size from those of colour. */
function nameAfter(field: string, one: StyleClass): void {
  const { label, phrase } = one;

  one.label = `${field}: ${label}`;
  one.phrase = phrase && { en: `${field}: ${phrase.en}`, ja: `${field}: ${phrase.ja}` };
}

export function applyThematic(dataset: Dataset, thematic: Thematic, schemes: Schemes) {
  const { colorBy, sizeBy, method, classes } = thematic;
  const { shapes } = dataset;
  const isOneField =
    !!colorBy && !!sizeBy && fieldNamed(dataset, colorBy) === fieldNamed(dataset, sizeBy);
  const byColor = colorBy ? classify(dataset, colorBy, thematic, schemes, isOneField) : undefined;
  // Beside a colour by categories, the method and the number of classes are the colour's.
  const sizing = byColor && !byColor.isNumeric ? {} : { method, classes };
  const bySize = isOneField
    ? byColor
    : sizeBy
      ? classify(dataset, sizeBy, sizing, schemes, true)
      : undefined;
  const used = [...new Set([byColor, bySize])].filter((one) => !!one);
  const traits = new Map(used.flatMap(classesIn).map((one): [StyleClass, Traits] => [one, {}]));

  if (byColor) {
    const { ranked, isNumeric, other } = byColor;
    const colors = colorsFor(
      thematic.palette ?? (isNumeric ? 'viridis' : 'okabe-ito'),
      ranked.length,
    );

    classesIn(byColor).forEach((one, at) => {
      traits.get(one)!.color = colors[at] ?? (one === other ? OTHER_COLOR : NO_VALUE_COLOR);
    });
  }
  if (bySize) {
    const last = bySize.ranked.length - 1;

    classesIn(bySize).forEach((one, at) => {
      traits.get(one)!.size = at > last ? BELOW_LOWEST : last > 0 ? at / last : 0.5;
    });
  }
  if (used.length > 1) classesIn(bySize!).forEach((one) => nameAfter(bySize!.field, one));

  const classesOf = (feature: number) => used.flatMap(({ classOf }) => classOf(feature) ?? []);
  const kind = mainKindOf(dataset, placedIn(dataset));
  const renderer: Renderer = {
    classes: [...traits.keys()],
    scaleLimits: [],
    classesOf,
    lookOf(feature, own, viewing) {
      const all = classesOf(feature);
      const joint = Object.assign({}, ...all.map((one) => traits.get(one))) as Traits;

      return all.some(viewing.isHidden)
        ? undefined
        : lookWith(joint, own, viewing, isCrowd(dataset));
    },
    sampleOf(one, viewing) {
      const { color = byColor && OTHER_COLOR, size } = traits.get(one)!;
      const look = lookWith({ color, size }, {}, viewing, isCrowd(dataset));

      // A polygon's size is that of the disc on it.
      return { look, kind: kind === POLYGON && size !== undefined ? POINT : kind };
    },
  };

  return {
    sections: [
      { first: 0, end: shapes.featureTotal, renderer, keys: used.map(({ classOf }) => classOf) },
    ],
    warnings: used.flatMap(({ warnings }) => warnings),
  };
}
