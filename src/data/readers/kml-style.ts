import type { Geometry } from 'geojson';
import type { Properties } from '../contract.ts';
import { coordinateOf } from './kml-geometry.ts';
import { childOf, childrenOf, textIn, type Element } from './xml.ts';

/** Opacity, blue, green, red. */
const COLOR = /^#?([\da-f]{2})?([\da-f]{2})([\da-f]{2})([\da-f]{2})$/i;
const OPAQUE = 0xff;
const HEX = 16;
const PERCENT = 100;
/** An icon's colour tints its picture, so white leaves it as it is. */
const NO_TINT = '#ffffff';
/** A map of styles may name another map, or itself. */
const MAX_HOPS = 8;

/** What a style says, as far as it is drawn. */
export interface Style {
  icon?: string;
  iconColor?: string;
  lineColor?: string;
  width?: string;
  fillColor?: string;
  fill?: string;
  outline?: string;
}

/** A style that may build on the shared one at `url`. */
export interface Selector {
  url?: string;
  own?: Style;
}

function styleOf(element: Element): Style {
  const [icon, line, area] = ['IconStyle', 'LineStyle', 'PolyStyle'].map((name) =>
    childOf(element, name),
  );
  const stated = Object.entries({
    icon: textIn(childOf(icon, 'Icon'), 'href'),
    iconColor: textIn(icon, 'color'),
    lineColor: textIn(line, 'color'),
    width: textIn(line, 'width'),
    fillColor: textIn(area, 'color'),
    fill: textIn(area, 'fill'),
    outline: textIn(area, 'outline'),
  });

  return Object.fromEntries(stated.filter(([, value]) => value));
}

/** Of a Placemark, a Style, or a StyleMap, of which the normal look counts. */
export function selectorOf(element: Element): Selector {
  if (element.name === 'Style') return { own: styleOf(element) };
  if (element.name === 'StyleMap') {
    const normal = childrenOf(element, 'Pair').find((pair) => textIn(pair, 'key') !== 'highlight');

    return normal ? selectorOf(normal) : {};
  }

  const inline = childOf(element, 'Style') ?? childOf(element, 'StyleMap');
  const url = textIn(element, 'styleUrl');

  return { url, ...(inline && selectorOf(inline)) };
}

/** Undefined if the style is not in `shared`, as one in another file is not. */
export function resolved(
  { url, own }: Selector,
  shared: Map<string, Selector>,
  hops = 0,
): Style | undefined {
  const base = url && hops < MAX_HOPS ? shared.get(url.slice(url.indexOf('#') + 1)) : undefined;
  const inherited = base && resolved(base, shared, hops + 1);

  return inherited && own ? { ...inherited, ...own } : (own ?? inherited);
}

function colorOf(text = '') {
  const [, alpha = 'ff', blue, green, red] = COLOR.exec(text) ?? [];
  if (!red) return undefined;

  return {
    color: `#${red}${green}${blue}`.toLowerCase(),
    opacity: Math.round((parseInt(alpha, HEX) / OPAQUE) * PERCENT) / PERCENT,
  };
}

const isOff = (flag?: string) => flag === '0' || flag === 'false';

/** The simplestyle properties that give a style to geometries of these types. */
export function simplestyleOf(style: Style, types: Geometry['type'][]): Properties {
  const properties: Properties = {};
  const [hasLine, hasArea] = [types.includes('LineString'), types.includes('Polygon')];
  const [icon, line, area] = [style.iconColor, style.lineColor, style.fillColor].map(colorOf);
  const width = coordinateOf(style.width);

  if (types.includes('Point') && icon && icon.color !== NO_TINT) {
    properties['marker-color'] = icon.color;
  }
  if (hasLine || (hasArea && !isOff(style.outline))) {
    if (line) Object.assign(properties, { stroke: line.color, 'stroke-opacity': line.opacity });
    if (width >= 0) properties['stroke-width'] = width;
  } else if (hasArea) {
    properties['stroke-opacity'] = 0;
  }
  if (hasArea && area)
    Object.assign(properties, { fill: area.color, 'fill-opacity': area.opacity });
  if (hasArea && isOff(style.fill)) properties['fill-opacity'] = 0;

  return properties;
}
