/** The geometry of SVG elements. */
import { ellipse, IDENTITY, type Figure, type Matrix } from '../../../glyph.ts';
import { RADIANS_PER_DEGREE } from '../../geometry/mercator.ts';
import { product, rotation, scaling, translation } from '../matrix.ts';
import type { Node } from './xml.ts';

const NUMBER = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/gi;

export const numbersIn = (text = '') => (text.match(NUMBER) ?? []).map(Number);

const slope = (degrees: number) => Math.tan(degrees * RADIANS_PER_DEGREE);

function stepOf(name: string, numbers: number[]): Matrix {
  const [a = 0, b, c = 0] = numbers;

  switch (name) {
    case 'matrix':
      return numbers.length === IDENTITY.length ? (numbers as Matrix) : IDENTITY;
    case 'translate':
      return translation(a, b ?? 0);
    case 'scale':
      return scaling(a, b);
    case 'rotate':
      return product(translation(b ?? 0, c), rotation(a), translation(-(b ?? 0), -c));
    case 'skewX':
      return [1, 0, slope(a), 1, 0, 0];
    default:
      return [1, slope(a), 0, 1, 0, 0];
  }
}

export function transformOf(text = ''): Matrix {
  const steps = text.matchAll(/(matrix|translate|scale|rotate|skewX|skewY)\s*\(([^()]*)\)/g);

  return [...steps].reduce(
    (matrix, [, name, values]) => product(matrix, stepOf(name!, numbersIn(values))),
    IDENTITY,
  );
}

function rectangle(x: number, y: number, width: number, height: number, radius: number[]): string {
  const across = Math.min(radius[0] || radius[1]!, width / 2);
  const down = Math.min(radius[1] || radius[0]!, height / 2);
  const corner = (toX: number, toY: number) => `a${across} ${down} 0 0 1 ${toX} ${toY}`;
  if (!across) return `M${x} ${y}h${width}v${height}h${-width}z`;

  return [
    `M${x + across} ${y}H${x + width - across}${corner(across, down)}`,
    `V${y + height - down}${corner(-across, down)}`,
    `H${x + across}${corner(-across, -down)}`,
    `V${y + down}${corner(across, -down)}z`,
  ].join('');
}

/** Path data for a basic shape or a path. Undefined for any other element. */
export function pathOf({ name, attributes }: Node): Figure['shape'] | undefined {
  const at = (key: string) => numbersIn(attributes[key])[0] ?? 0;

  switch (name) {
    case 'path':
      return attributes.d ?? '';
    case 'circle':
      return ellipse(at('r'), at('r'), at('cx'), at('cy'));
    case 'ellipse':
      return ellipse(at('rx'), at('ry'), at('cx'), at('cy'));
    case 'rect':
      return rectangle(at('x'), at('y'), at('width'), at('height'), [at('rx'), at('ry')]);
    case 'line':
      return `M${at('x1')} ${at('y1')} ${at('x2')} ${at('y2')}`;
    case 'polyline':
    case 'polygon':
      return `M${numbersIn(attributes.points).join(' ')}${name === 'polygon' ? 'z' : ''}`;
    default:
      return undefined;
  }
}
