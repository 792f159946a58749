import { LRUCache } from 'lru-cache';
import type { Symbology } from '../contract.ts';
import { perDataset, type Dataset } from '../dataset.ts';
import { clamp } from '../geometry/box.ts';
import { LINE, POINT } from '../geometry/shapes.ts';
import { cssOf, faded, parseColor, type Color } from './color.ts';
import { MAX_STROKE_WIDTH, styleClasses, type OwnStyle } from './simplestyle.ts';

/** A dataset with more points than this is a crowd: its points are painted, as dots. */
const MAX_PINNED_POINTS = 2_000;
/** A dot's diameter as a share of the height of the pin that it stands for. */
const DOT_PER_PIN = 1 / 6;
const KEPT_STYLES = 4;
const GREY: Color = { r: 128, g: 128, b: 128, a: 1 };
const CLEAR: Color = { ...GREY, a: 0 };

/** A loaded dataset with its style. */
export interface Layer {
  key: string;
  dataset: Dataset;
  style: Symbology;
}

/** How one part is painted. A point is a stroke of no length. Unused colours are transparent. */
export interface Ink {
  fill: Color;
  stroke: Color;
  /** Of the stroke, in CSS px. */
  width: number;
}

/** How the features of one class look, by kind of part. */
export interface Look {
  inks: [point: Ink, line: Ink, polygon: Ink];
  pin: Symbology['point'];
}

export interface Looks {
  /** Equal for styles that paint the same pixels. */
  signature: string;
  classOf: Uint32Array;
  byClass: Look[];
  paintsPoints: boolean;
  /** The farthest that anything is painted from its geometry, in CSS px. */
  reach: number;
}

const isCrowd = perDataset(
  ({ shapes }) =>
    shapes.arrays.partKinds.filter((kind) => kind === POINT).length > MAX_PINNED_POINTS,
);

/** A translucent colour of the feature's own is not faded again by the layer's opacity for it. */
function blend(base: Color, baseOpacity: number, own?: Color, ownOpacity?: number): Color {
  return faded(own ?? base, ownOpacity ?? (own && own.a < 1 ? 1 : clamp(baseOpacity, 0, 1)));
}

function inkOf(fill: Color, stroke: Color, width: number): Ink {
  return stroke.a > 0 && width > 0
    ? { fill, stroke, width: Math.min(width, MAX_STROKE_WIDTH) }
    : { fill, stroke: CLEAR, width: 0 };
}

function resolver({ point, line, polygon }: Symbology): (own: OwnStyle) => Look {
  const base = (css: string) => parseColor(css) ?? GREY;
  const [pointColor, lineColor] = [base(point.color), base(line.color)];
  const [fillColor, outlineColor] = [base(polygon.fill), base(polygon.stroke)];

  return (own) => {
    const { stroke, 'stroke-opacity': strokeOpacity, 'stroke-width': width } = own;
    const dot = blend(pointColor, point.opacity, own['marker-color']);
    const size = own['marker-size'] ?? point.size;
    const symbol = own['marker-symbol'] ?? point.symbol;
    // A feature that names its outline's colour has one, even in a layer without outlines.
    const outlineWidth = width ?? (stroke ? polygon.strokeWidth || 1 : polygon.strokeWidth);

    return {
      inks: [
        inkOf(CLEAR, dot, size * DOT_PER_PIN),
        inkOf(CLEAR, blend(lineColor, line.opacity, stroke, strokeOpacity), width ?? line.width),
        inkOf(
          blend(fillColor, polygon.fillOpacity, own.fill, own['fill-opacity']),
          blend(outlineColor, polygon.strokeOpacity, stroke, strokeOpacity),
          outlineWidth,
        ),
      ],
      pin: { color: cssOf({ ...dot, a: 1 }), size, opacity: dot.a, ...(symbol && { symbol }) },
    };
  };
}

const recentLooks = perDataset(() => new LRUCache<string, Looks>({ max: KEPT_STYLES }));

/** The looks of a layer's features, before the opacity of the layer as a whole. */
export function looksOf({ dataset, style }: Layer): Looks {
  const signature = JSON.stringify([style.point, style.line, style.polygon]);
  const known = recentLooks(dataset).get(signature);
  if (known) return known;

  const { classOf, styles } = styleClasses(dataset);
  const byClass = styles.map(resolver(style));
  const paintsPoints = isCrowd(dataset);
  const widest = byClass
    .flatMap(({ inks }) => inks.slice(paintsPoints ? POINT : LINE))
    .reduce((width, ink) => Math.max(width, ink.width), 0);
  const looks = { signature, classOf, byClass, paintsPoints, reach: widest / 2 };

  recentLooks(dataset).set(signature, looks);

  return looks;
}

/** What a part is painted with; undefined if it leaves no mark in the tiles. */
export function paintedInk(looks: Looks, feature: number, kind: number): Ink | undefined {
  if (kind === POINT && !looks.paintsPoints) return undefined;

  const ink = looks.byClass[looks.classOf[feature]!]!.inks[kind]!;

  return ink.width > 0 || ink.fill.a > 0 ? ink : undefined;
}
