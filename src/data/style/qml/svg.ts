/**
 * Reads an SVG's shapes as figures. The browser never sees the file, so no script in it can run,
 * nothing in it is fetched, and it draws in a worker and under any Content Security Policy.
 */
import { IDENTITY, type Figure, type Matrix } from '../../../glyph.ts';
import { clamp } from '../../geometry/box.ts';
import { cssOf, faded, mixed, parseColor, type Color } from '../color.ts';
import type { Values } from './data-defined.ts';
import { MAX_DEPTH, MAX_SVG_ELEMENTS } from './limits.ts';
import { product, translation } from '../matrix.ts';
import { A_FLAT_COLOR, type Notes } from './notes.ts';
import { numbersIn, pathOf, transformOf } from './svg-shapes.ts';
import { childrenOf, type Node } from './xml.ts';

const GROUPS = /^(svg|g|a|switch)$/;
const UNDRAWN = /^(text|image|foreignObject|flowRoot)$/;
const INHERITED = /^(fill|stroke|color|visibility)/;
const EFFECTS = ['clip-path', 'mask', 'filter'];
/** What SVG takes for a size that is not stated. */
const DEFAULT_SIDE = 100;

const inSvg = (what: string) => ({ en: `"${what}" in an SVG`, ja: `SVG の「${what}」` });

/** The part of an SVG's plane that is its picture. */
export function viewBoxOf({ attributes }: Node) {
  const [x = 0, y = 0, width, height] = numbersIn(attributes.viewBox);
  const side = (name: string) => numbersIn(attributes[name])[0] || DEFAULT_SIDE;

  return { x, y, width: width || side('width'), height: height || side('height') };
}

function declarationsIn(css = ''): Values {
  const pairs = css.split(';').map((one) => one.split(':').map((part) => part.trim()));

  return Object.fromEntries(pairs.map(([name = '', value]) => [name, value]));
}

function descendantsOf(parent: Node): Node[] {
  return parent.children.flatMap((one) => [one, ...descendantsOf(one)]);
}

function shareOf(text: string | undefined): number {
  return clamp((numbersIn(text)[0] ?? 1) / (text?.includes('%') ? 100 : 1), 0, 1);
}

class SvgReader {
  readonly figures: Figure[] = [];
  private readonly byId = new Map<string, Node>();
  /** By a selector of one element name, class or id. */
  private readonly sheet = new Map<string, Values>();
  private visits = 0;

  constructor(
    root: Node,
    private readonly parameters: Values,
    private readonly notes: Notes,
  ) {
    for (const element of descendantsOf(root)) {
      this.byId.set(`#${element.attributes.id}`, element);
      if (element.name !== 'style') continue;

      for (const [selectors = '', css] of element.text.split('}').map((rule) => rule.split('{'))) {
        for (const selector of selectors.split(',').map((one) => one.trim())) {
          this.sheet.set(selector, { ...this.sheet.get(selector), ...declarationsIn(css) });
        }
      }
    }
  }

  visit(element: Node, outer: Values, outerMatrix: Matrix, outerOpacity: number, depth = 0): void {
    if (++this.visits > MAX_SVG_ELEMENTS || depth > MAX_DEPTH) {
      const most = MAX_SVG_ELEMENTS;

      return this.notes.leftOut({
        en: `what an SVG has beyond ${most} elements`,
        ja: `SVG の ${most} 個を超える要素`,
      });
    }

    const { name, attributes, children } = element;
    const inherited = Object.entries(outer).filter(([key]) => INHERITED.test(key));
    const style = { ...Object.fromEntries(inherited), ...this.styleOf(element) };
    const matrix = product(outerMatrix, transformOf(attributes.transform));
    const opacity = outerOpacity * shareOf(style.opacity);
    const shape = pathOf(element);
    if (style.display === 'none') return;

    for (const effect of EFFECTS)
      if (style[effect]?.includes('url(')) this.notes.leftOut(inSvg(effect));

    if (shape !== undefined) {
      if (style.visibility !== 'hidden')
        this.figures.push({ shape, matrix, opacity, ...this.paintOf(style) });
    } else if (name === 'use') {
      const used = this.linkOf(element);
      const [x = 0, y = 0] = [...numbersIn(attributes.x ?? '0'), ...numbersIn(attributes.y)];
      const moved = product(matrix, translation(x, y));

      if (used)
        this.visit(
          used.name === 'symbol' ? { ...used, name: 'g' } : used,
          style,
          moved,
          opacity,
          depth + 1,
        );
      else this.notes.leftOut(inSvg('use'));
    } else if (GROUPS.test(name)) {
      for (const one of children) this.visit(one, style, matrix, opacity, depth + 1);
    } else if (UNDRAWN.test(name)) {
      this.notes.leftOut(inSvg(name));
    }
  }

  private linkOf({ attributes }: Node): Node | undefined {
    return this.byId.get(attributes.href ?? attributes['xlink:href'] ?? '');
  }

  /** QGIS puts a symbol's colours where a value is `param(name)`, which a default may follow. */
  private styleOf({ name, attributes }: Node): Values {
    const classes = attributes.class?.split(/\s+/).map((one) => `.${one}`) ?? [];
    const rules = [name, ...classes, `#${attributes.id}`].map((selector) =>
      this.sheet.get(selector),
    );
    const stated = [attributes, ...rules, declarationsIn(attributes.style)];
    const style: Values = {};

    for (const [key, value = ''] of stated.flatMap((values) => Object.entries(values ?? {}))) {
      const [, parameter, fallback] = /^param\(([\w-]+)\)(.*)/s.exec(value) ?? [];

      if (parameter) style[key] = this.parameters[parameter] ?? fallback;
      else if (value !== 'inherit') style[key] = value;
    }

    return style;
  }

  private colorOf(paint: string, style: Values): Color | undefined {
    const id = /^url\(['"]?([^)'"]+)/.exec(paint)?.[1];
    if (!id) return parseColor(paint === 'currentColor' ? (style.color ?? 'black') : paint);

    const server = this.byId.get(id);
    const stops = [server, server && this.linkOf(server)].flatMap((one) => childrenOf(one, 'stop'));
    const colors = stops.flatMap((stop) => {
      const { 'stop-color': css = 'black', 'stop-opacity': opacity } = this.styleOf(stop);
      const color = parseColor(css);

      return color ? faded(color, shareOf(opacity)) : [];
    });

    if (colors.length > 0) this.notes.drawnAs(inSvg('gradient'), A_FLAT_COLOR);
    else this.notes.leftOut(inSvg('pattern'));

    return colors.length > 0 ? mixed(colors) : undefined;
  }

  private paintOf(style: Values): Partial<Figure> {
    const css = (kind: 'fill' | 'stroke', fallback: string) => {
      const color = this.colorOf(style[kind] ?? fallback, style);

      return color && cssOf(faded(color, shareOf(style[`${kind}-opacity`])));
    };
    const width = numbersIn(style['stroke-width'])[0] ?? 1;

    return {
      fill: css('fill', 'black'),
      fillRule: style['fill-rule'] === 'evenodd' ? 'evenodd' : 'nonzero',
      stroke: width > 0 ? css('stroke', 'none') : undefined,
      width,
      dash: numbersIn(style['stroke-dasharray']),
      cap: (['round', 'square'] as const).find((cap) => cap === style['stroke-linecap']),
      join: (['round', 'bevel'] as const).find((join) => join === style['stroke-linejoin']),
    };
  }
}

/** An SVG's figures, in its own coordinates. */
export function figuresOf(root: Node, parameters: Values, notes: Notes): Figure[] {
  const reader = new SvgReader(root, parameters, notes);

  reader.visit(root, {}, IDENTITY, 1);

  return reader.figures;
}
