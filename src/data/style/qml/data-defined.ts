/** Settings that a field or an expression overrides. */
import type { Column } from '../../attributes.ts';
import { clamp } from '../../geometry/box.ts';
import { isEmpty, numberOf } from '../../values.ts';
import type { Expressions } from './expressions.ts';
import type { Notes } from './notes.ts';
import { child, childrenOf, type Node } from './xml.ts';

export type Values = Record<string, string | undefined>;
export type Overrides = Map<string, Column>;

export interface Reading {
  expressions: Expressions;
  notes: Notes;
}

/** The size assistant's exponents for radius, area and Flannery scaling. */
const EXPONENTS = [1, 0.5, 0.57];
/** More digits would make a look for each feature, and none could be told from the next. */
const DIGITS = 3;
const BY_FIELD = '2';
const BY_EXPRESSION = '3';

const option = (map: Node | undefined, name: string) =>
  map?.children.find(({ attributes }) => attributes.name === name);

/** The plain values in an `<Option type="Map">`. */
export function optionsOf(map: Node | undefined): Values {
  const options = childrenOf(map, 'Option').map(({ attributes }) => attributes);

  return Object.fromEntries(options.map(({ name = '', value }) => [name, value]));
}

/** The assistant that maps a range of values to one of sizes or of other numbers. */
function scaled(value: Column, settings: Values): Column {
  const number = (...names: string[]) =>
    numberOf(names.map((name) => settings[name]).find(Boolean));
  const [from, to] = [number('minValue'), number('maxValue')];
  const [least, most] = [number('minSize', 'minOutput'), number('maxSize', 'maxOutput')];
  const exponent = EXPONENTS[number('scaleType')] ?? (number('exponent') || 1);

  return (feature) => {
    const share = clamp((numberOf(value(feature)) - from) / (to - from), 0, 1);

    return Number.isNaN(share)
      ? number('nullSize', 'nullOutput')
      : least + (most - least) * share ** exponent;
  };
}

function rounded(value: Column): Column {
  return (feature) => {
    const exact = value(feature);
    if (typeof exact !== 'number') return isEmpty(exact) ? undefined : exact;

    return Number.isFinite(exact) ? Number(exact.toPrecision(DIGITS)) : undefined;
  };
}

interface Source {
  name: string;
  text?: string;
  isField: boolean;
  transformer?: Node;
}

/** As QGIS 3 and later write them. */
function sourcesIn(collection: Node | undefined): Source[] {
  const properties = option(child(collection, 'Option'), 'properties');

  return childrenOf(properties, 'Option').flatMap((property) => {
    const { active, type, field, expression } = optionsOf(property);
    if (active !== 'true' || (type !== BY_FIELD && type !== BY_EXPRESSION)) return [];

    return {
      name: property.attributes.name ?? '',
      text: type === BY_FIELD ? field : expression,
      isField: type === BY_FIELD,
      transformer: option(property, 'transformer'),
    };
  });
}

/** As QGIS 2 writes them, among the plain values. */
function sourcesAmong(values: Values): Source[] {
  return Object.entries(values).flatMap(([key, value]) => {
    const [, name = '', form] = /^(.+?)_(dd_active|dd_expression|expression)$/.exec(key) ?? [];
    if (form === 'expression') return { name, text: value, isField: false };
    if (form !== 'dd_active' || value !== '1') return [];

    const isField = values[`${name}_dd_useexpr`] !== '1';

    return { name, text: values[`${name}_dd_${isField ? 'field' : 'expression'}`], isField };
  });
}

/** The overrides whose names are `known`. The others are noted. */
export function overridesOf(
  collection: Node | undefined,
  values: Values,
  known: RegExp,
  { expressions, notes }: Reading,
): Overrides {
  const overrides: Overrides = new Map();

  for (const source of [...sourcesAmong(values), ...sourcesIn(collection)]) {
    const { name, text, isField, transformer } = source;
    if (!text?.trim()) continue;

    const scaling = transformer && optionsOf(option(transformer, 'd'));
    if (!known.test(name) || (scaling && !(scaling.minSize ?? scaling.minOutput))) {
      notes.leftOut({ en: `the data-defined "${name}"`, ja: `データ定義の「${name}」` });
      continue;
    }

    const expression = expressions.of(text, isField);
    const value: Column = (feature) => expression.value(feature);

    overrides.set(name, rounded(scaling ? scaled(value, scaling) : value));
  }

  return overrides;
}
