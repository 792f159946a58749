/** Writes small QML files. */
import { open, styled } from '../support.js';

const escaped = (value) =>
  String(value).replace(/[&<"\n]/g, (character) => `&#${character.charCodeAt(0)};`);

export function tag(name, attributes = {}, ...children) {
  const stated = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const text = stated.map(([key, value]) => ` ${key}="${escaped(value)}"`).join('');

  return `<${name}${text}>${children.flat().join('')}</${name}>`;
}

/** An `<Option>` tree, as QGIS 3 writes a map of values. */
export function options(values, name) {
  const entries = Object.entries(values).map(([key, value]) =>
    typeof value === 'object' ? options(value, key) : tag('Option', { name: key, value }),
  );

  return tag('Option', { type: 'Map', name }, entries);
}

export const byField = (field, more) => ({ active: true, type: 2, field, ...more });
export const byExpression = (expression) => ({ active: true, type: 3, expression });

export function layer(type, { pass, enabled, defined, ...values } = {}, ...children) {
  const overrides = defined
    ? tag('data_defined_properties', {}, options({ properties: defined }))
    : '';

  return tag('layer', { class: type, pass, enabled }, options(values), overrides, ...children);
}

/** A symbol awaits its name. */
export const symbol = (type, layers, alpha) => (name) =>
  tag('symbol', { type, name, alpha }, layers);

export const fill = (color, values) =>
  symbol('fill', layer('SimpleFill', { color, outline_style: 'no', ...values }));
export const pen = (color, width, values) =>
  layer('SimpleLine', {
    line_color: color,
    line_width: width,
    line_width_unit: 'Pixel',
    ...values,
  });
export const stroke = (...stated) => symbol('line', pen(...stated));
export const marker = (values, type = 'SimpleMarker') =>
  symbol('marker', layer(type, { size_unit: 'Pixel', outline_style: 'no', ...values }));

export function renderer(type, symbols, attributes, ...children) {
  const named = symbols.map((one, at) => one(at));

  return tag('renderer-v2', { type, ...attributes }, ...children, tag('symbols', {}, named));
}

export const single = (one, attributes) => renderer('singleSymbol', [one], attributes);

/** Each class is its symbol, its attributes and its children. */
const classed = (type, list, item) => (attr, classes) =>
  renderer(
    type,
    classes.map(([one]) => one),
    { attr },
    tag(
      list,
      {},
      classes.map(([, attributes, ...rest], at) =>
        tag(item, { symbol: at, ...attributes }, ...rest),
      ),
    ),
  );

export const categorized = classed('categorizedSymbol', 'categories', 'category');
export const graduated = classed('graduatedSymbol', 'ranges', 'range');

/** Each rule is its attributes, of which `symbol` is the symbol itself and `rules` its children. */
export function ruled(rules) {
  const symbols = [];
  const write = ({ symbol: one, rules: inner = [], ...attributes }) =>
    tag('rule', { ...attributes, symbol: one && symbols.push(one) - 1 }, inner.map(write));
  const tree = tag('rules', {}, rules.map(write));

  return renderer('RuleRenderer', symbols, {}, tree);
}

export const labelSettings = (style, ...parts) =>
  tag('settings', {}, tag('text-style', style), ...parts);

export const qgis = (body, attributes) =>
  `<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>\n${tag('qgis', { version: '3.34.0', ...attributes }, body)}`;

export const embedded = (svg) => `base64:${btoa(svg)}`;

export const WORLD = [-180, -90, 180, 90];
export const metersAt = (scale) => (scale * 0.0254) / 96;

/** Opens features with a QML, or with the body of one. */
export async function openStyled(features, body, more) {
  const qml = typeof body === 'string' && /^<(!|qgis|html)/.test(body) ? body : qgis(body);

  return withViews(await open(features, { qml: new Blob([qml]), ...more }));
}

export function withViews(opened) {
  const { engine } = opened;

  return {
    ...opened,
    legend: (style) => engine.legend(styled('a', style)),
    markers: (scale = 10_000, style = {}) =>
      engine.markers([styled('a', style)], WORLD, metersAt(scale)),
  };
}
