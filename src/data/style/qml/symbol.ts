/** Symbols as the file states them, before any feature or scale is known. */
import type { Column } from '../../attributes.ts';
import { clamp } from '../../geometry/box.ts';
import { LINE, POINT, POLYGON } from '../../geometry/shapes.ts';
import { numberOf } from '../../values.ts';
import {
  optionsOf,
  overridesOf,
  type Overrides,
  type Reading,
  type Values,
} from './data-defined.ts';
import { isTrue } from './expressions.ts';
import { Settings, type Occasion } from './settings.ts';
import { child, childrenOf, type Node } from './xml.ts';

const KINDS = new Map([
  ['marker', POINT],
  ['line', LINE],
  ['fill', POLYGON],
]);
const OVERRIDABLE =
  /^(fillColor|outline(Color|Width|Style)|fillStyle|color(_border)?|(outline_|line_)?width|width_border|height|size|angle|name|file|char|offset|enabled|fill|outline|customDash|interval)$/;
/** Settings that change nothing while they are 0, and that are not followed. */
const IGNORED =
  /^(ring_filter|trim_distance_(start|end)|random_deviation_[xy]|fixedAspectRatio|dash_pattern_offset)$/;
const PERCENT = 100;

export interface SymbolLayer {
  /** Its class in QGIS, such as `SimpleFill`. */
  type: string;
  level: number;
  values: Values;
  overrides: Overrides;
  /** What it is made of: the marker of a marker line, the line of a hatch. */
  inner?: QmlSymbol;
}

export interface QmlSymbol {
  kind: number;
  opacity: number;
  overrides: Overrides;
  /** From the bottom up. */
  layers: SymbolLayer[];
}

function readLayer(element: Node, reading: Reading): SymbolLayer {
  const props = childrenOf(element, 'prop').map(({ attributes: { k = '', v } }) => [k, v] as const);
  const values = { ...Object.fromEntries(props), ...optionsOf(child(element, 'Option')) };
  const inner = child(element, 'symbol');

  for (const [name, value] of Object.entries(values)) {
    if (IGNORED.test(name) && numberOf(value)) reading.notes.leftOut(name);
  }
  if (child(element, 'effect')?.attributes.enabled === '1') {
    reading.notes.leftOut({ en: 'a draw effect (shadow, glow or blur)', ja: '描画エフェクト' });
  }

  return {
    type: element.attributes.class ?? '',
    level: numberOf(element.attributes.pass) || 0,
    values,
    overrides: overridesOf(child(element, 'data_defined_properties'), values, OVERRIDABLE, reading),
    inner: inner && readSymbol(inner, reading),
  };
}

export function readSymbol(element: Node, reading: Reading): QmlSymbol {
  const { type = '', alpha } = element.attributes;
  const opacity = numberOf(alpha);

  return {
    kind: KINDS.get(type) ?? POINT,
    opacity: Number.isNaN(opacity) ? 1 : clamp(opacity, 0, 1),
    overrides: overridesOf(child(element, 'data_defined_properties'), {}, /^alpha$/, reading),
    layers: childrenOf(element, 'layer')
      .filter(({ attributes }) => attributes.enabled !== '0')
      .map((layer) => readLayer(layer, reading)),
  };
}

/** A renderer's symbols by name. QGIS 1 keeps an inner symbol among them, as `@outer@layer`. */
export function symbolsIn(renderer: Node): Map<string | undefined, Node> {
  const all = childrenOf(child(renderer, 'symbols'), 'symbol');
  const byName = new Map(all.map((symbol) => [symbol.attributes.name, symbol]));

  for (const symbol of all) {
    const [, outer, layer] = /^@([^@]+)@(\d+)$/.exec(symbol.attributes.name ?? '') ?? [];

    if (outer) childrenOf(byName.get(outer), 'layer')[Number(layer)]?.children.push(symbol);
  }

  return byName;
}

/** Everything in a symbol that differs from feature to feature. */
export function variablesOf({ overrides, layers }: QmlSymbol): Column[] {
  return [
    ...overrides.values(),
    ...layers.flatMap(({ overrides, inner }) => [
      ...overrides.values(),
      ...(inner ? variablesOf(inner) : []),
    ]),
  ];
}

/** The layers of a symbol that are switched on, each with its settings on this occasion. */
export function layersOf(
  symbol: QmlSymbol | undefined,
  outer: Occasion,
): [SymbolLayer, Settings][] {
  if (!symbol) return [];

  const percent = new Settings({}, symbol.overrides, outer).number(
    ['alpha'],
    symbol.opacity * PERCENT,
  );
  const occasion = { ...outer, opacity: outer.opacity * clamp(percent / PERCENT, 0, 1) };

  return symbol.layers
    .map((layer): [SymbolLayer, Settings] => [
      layer,
      new Settings(layer.values, layer.overrides, occasion),
    ])
    .filter(([, settings]) => isTrue(settings.override('enabled') ?? true));
}
