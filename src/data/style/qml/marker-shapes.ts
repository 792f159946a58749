/** QGIS's marker shapes, in a square from -1 to 1 with y running down. */
import { ellipse } from '../../../glyph.ts';
import { RADIANS_PER_DEGREE } from '../../geometry/mercator.ts';

/** x and y by turns. */
type Outline = number[];

const ARC_STEP = 10;
const ROOT_HALF = Math.SQRT1_2;

/** Clockwise from the top. */
function polar(degrees: number, radius = 1): Outline {
  const angle = degrees * RADIANS_PER_DEGREE;

  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

const around = (count: number, corner: (at: number) => Outline) =>
  Array.from({ length: count }, (_, at) => corner(at)).flat();
const regular = (sides: number, turn = 0, radius = 1) =>
  around(sides, (at) => polar(turn + (at * 360) / sides, radius));
const star = (points: number, inner: number) =>
  around(2 * points, (at) => polar((at * 180) / points, at % 2 ? inner : 1));
const arc = (from: number, to: number) =>
  around((to - from) / ARC_STEP + 1, (at) => polar(from + at * ARC_STEP));

/** `arms` bars of a half-width, out from the centre. */
function spokes(arms: number, half: number): Outline {
  const step = 360 / arms;
  const spread = Math.atan(half) / RADIANS_PER_DEGREE;
  const notch = half / Math.sin((step / 2) * RADIANS_PER_DEGREE);

  return around(arms, (at) => [
    ...polar(at * step - spread, Math.hypot(1, half)),
    ...polar(at * step + spread, Math.hypot(1, half)),
    ...polar((at + 0.5) * step, notch),
  ]);
}

const SQUARE = [-1, -1, 1, -1, 1, 1, -1, 1];
const CUT_SQUARE = regular(8, 22.5, 1 / Math.cos(22.5 * RADIANS_PER_DEGREE));

const FILLED: Record<string, Outline> = {
  square: SQUARE,
  rectangle: SQUARE,
  diamond: regular(4),
  pentagon: regular(5),
  hexagon: regular(6),
  octagon: CUT_SQUARE,
  decagon: regular(10, 18),
  square_with_corners: [-0.7, -1, 0.7, -1, 1, -0.7, 1, 0.7, 0.7, 1, -0.7, 1, -1, 0.7, -1, -0.7],
  rounded_square: around(4, (corner) => {
    const [x, y] = polar(corner * 90 + 45, 0.75 / ROOT_HALF) as [number, number];

    return arc(corner * 90, corner * 90 + 90).map((value, at) => value / 4 + (at % 2 ? y : x));
  }),
  triangle: [0, -1, 1, 1, -1, 1],
  equilateral_triangle: regular(3),
  left_half_triangle: [0, -1, 1, 1, 0, 1],
  right_half_triangle: [0, -1, 0, 1, -1, 1],
  star: star(5, 0.382),
  regular_star: star(5, 0.382),
  star_diamond: star(4, 0.382),
  arrow: [0, -1, 0.5, -0.5, 0.25, -0.5, 0.25, 1, -0.25, 1, -0.25, -0.5, -0.5, -0.5],
  filled_arrowhead: [0, 0, -1, 1, -1, -1],
  cross_fill: spokes(4, 0.2),
  asterisk_fill: spokes(8, 0.2),
  semi_circle: arc(-90, 90),
  third_circle: [0, 0, ...arc(-120, 0)],
  quarter_circle: [0, 0, ...arc(-90, 0)],
  quarter_square: [-1, -1, 0, -1, 0, 0, -1, 0],
  half_square: [-1, -1, 0, -1, 0, 1, -1, 1],
  diagonal_half_square: [-1, -1, 1, 1, -1, 1],
  trapezoid: [-0.5, -0.5, 0.5, -0.5, 1, 0.5, -1, 0.5],
  parallelogram_left: [-1, -0.5, 0.5, -0.5, 1, 0.5, -0.5, 0.5],
  parallelogram_right: [-0.5, -0.5, 1, -0.5, 0.5, 0.5, -1, 0.5],
  shield: [-1, -1, 1, -1, 1, 0.5, 0, 1, -1, 0.5],
  heart: around(36, (at) => {
    const t = at * ARC_STEP * RADIANS_PER_DEGREE;
    const height = 13 * Math.cos(t) - 5 * Math.cos(2 * t) - 2 * Math.cos(3 * t) - Math.cos(4 * t);

    return [Math.sin(t) ** 3, -(height + 2.5) / 14.5];
  }),
};

const SALTIRE = [
  [-1, -1, 1, 1],
  [1, -1, -1, 1],
];

const STROKED: Record<string, Outline[]> = {
  line: [[0, -1, 0, 1]],
  cross: [
    [-1, 0, 1, 0],
    [0, -1, 0, 1],
  ],
  cross2: SALTIRE,
  x: SALTIRE,
  arrowhead: [[-1, -1, 0, 0, -1, 1]],
  half_arc: [arc(-90, 90)],
  third_arc: [arc(-120, 0)],
  quarter_arc: [arc(-90, 0)],
};

/** A shape that reaches `across` and `down` from its centre. Undefined if the name is unknown. */
export function shapeOf(name: string, across: number, down: number) {
  const pathOf = (outline: Outline) =>
    `M${outline.map((value, at) => +(value * (at % 2 ? down : across)).toFixed(3)).join(' ')}`;

  if (name === 'circle') return { path: ellipse(across, down), isFilled: true };
  if (Object.hasOwn(FILLED, name)) return { path: `${pathOf(FILLED[name]!)}z`, isFilled: true };

  return Object.hasOwn(STROKED, name)
    ? { path: STROKED[name]!.map(pathOf).join(''), isFilled: false }
    : undefined;
}
