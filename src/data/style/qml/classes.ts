/** How each of QGIS's renderers sorts features into classes. */
import { KasugaiError, type Problem } from '../../../errors.ts';
import { limitsOf } from '../../../scale.ts';
import type { Column } from '../../attributes.ts';
import { excerpt, isEmpty, numberOf, textOf } from '../../values.ts';
import { OTHER, type StyleClass } from '../renderer.ts';
import type { Reading } from './data-defined.ts';
import { isTrue, type Expression } from './expressions.ts';
import { covers, ELSE, everyRule, matching, readRules } from './rules.ts';
import { readSymbol, symbolsIn, type QmlSymbol } from './symbol.ts';
import { child, childrenOf, type Node } from './xml.ts';

export interface QmlClass extends StyleClass {
  symbol: QmlSymbol;
}

export interface Classes {
  /** Those that are switched on, in the order of the legend. */
  all: QmlClass[];
  keys: Column[];
  scaleLimits: number[];
  /** Why no feature can be classed, once the expressions have been evaluated. */
  problem(): Problem | undefined;
  /** From the bottom up. With no scale, those that the feature has at one or another. */
  at(feature: number, scale?: number): QmlClass[];
  /** False if the style has no class for the feature, not even one that is switched off. */
  covers(feature: number): boolean;
}

type ClassOf = (element: Node, label?: string) => QmlClass | undefined;

/** For a renderer that gives a feature one class: the place of that among `elements`, or -1. */
function exclusive(
  classes: (QmlClass | undefined)[],
  placeOf: (feature: number) => number,
  basis?: Expression,
): Classes {
  return {
    all: classes.filter((one) => !!one),
    keys: [placeOf],
    scaleLimits: [],
    problem: () => basis?.problem,
    at: (feature) => [classes[placeOf(feature)] ?? []].flat(),
    covers: (feature: number) => placeOf(feature) >= 0,
  };
}

function categorized(renderer: Node, basis: Expression, classOf: ClassOf): Classes {
  const byText = new Map<string, number>();
  const byNumber = new Map<number, number>();
  const byTypedNumber = new Map<number, number>();
  const keep = <Key>(map: Map<Key, number>, key: Key, place: number) =>
    map.has(key) || map.set(key, place);

  const classes = childrenOf(child(renderer, 'categories'), 'category').map((category, place) => {
    const listed = childrenOf(category, 'val');
    const values = (listed.length > 0 ? listed : [category]).map(
      ({ attributes: { value = '', type } }) => {
        const text = type === 'NULL' ? '' : value;

        keep(byText, text, place);
        if (Number.isFinite(numberOf(text))) {
          keep(byNumber, numberOf(text), place);
          if (type && !/string/i.test(type)) keep(byTypedNumber, numberOf(text), place);
        }

        return text;
      },
    );

    return classOf(category, category.attributes.label || values.join(', '));
  });
  const other = byText.get('') ?? -1;

  // "01" and "1" are two codes, unless the field or the category says that they are numbers.
  const placeOf = (feature: number) => {
    const value = basis.value(feature);
    const numbers = typeof value === 'string' ? byTypedNumber : byNumber;
    const number = typeof value === 'boolean' ? +value : value;

    return byText.get(textOf(value)) ?? numbers.get(numberOf(number)) ?? other;
  };

  return exclusive(classes, placeOf, basis);
}

function graduated(renderer: Node, basis: Expression, classOf: ClassOf): Classes {
  const elements = childrenOf(child(renderer, 'ranges'), 'range');
  const bound = (text = '') => Number(text.replace(/inf$/i, 'Infinity'));
  const ranges = elements.map(({ attributes }) => [
    bound(attributes.lower),
    bound(attributes.upper),
  ]);
  const classes = elements.map((range, at) =>
    classOf(range, range.attributes.label || ranges[at]!.join(' – ')),
  );

  const placeOf = (feature: number) => {
    const value = numberOf(basis.value(feature));

    return ranges.findIndex(([lower, upper]) => value >= lower! && value <= upper!);
  };

  return exclusive(classes, placeOf, basis);
}

function ruleBased(renderer: Node, reading: Reading, classOf: ClassOf): Classes {
  const rules = readRules(child(renderer, 'rules'), reading.expressions, (rule) => {
    const { label, description, filter = '' } = rule.attributes;
    const named = [label, description, filter.replace(ELSE, '')].find((one) => !isEmpty(one));

    return classOf(rule, named ?? '');
  });
  const every = everyRule(rules);
  const filters = new Set(every.flatMap(({ filter }) => filter ?? []));

  return {
    all: every.flatMap(({ payload }) => payload ?? []),
    keys: [...filters].map((filter) => (feature) => isTrue(filter.value(feature))),
    scaleLimits: limitsOf(every),
    problem() {
      const problems = [...filters].map(({ problem }) => problem);

      return problems.every(Boolean) ? problems[0] : undefined;
    },
    at: (feature, scale) => matching(rules, { feature, scale }),
    covers: (feature) => covers(rules, feature),
  };
}

export function readClasses(renderer: Node, reading: Reading): Classes {
  const { type = '', attr = '' } = renderer.attributes;
  const symbols = symbolsIn(renderer);
  const classOf: ClassOf = ({ attributes }, label) => {
    const symbol = attributes.render === 'false' ? undefined : symbols.get(attributes.symbol ?? '');
    const names = label?.trim() === '' ? OTHER : { label: label?.trim() };

    return symbol && { ...names, symbol: readSymbol(symbol, reading) };
  };

  switch (type) {
    case 'singleSymbol': {
      const [symbol] = symbols.values();
      if (symbol) return exclusive([{ symbol: readSymbol(symbol, reading) }], () => 0);

      throw new KasugaiError('invalidData', {
        en: 'It has no symbol.',
        ja: 'シンボルがありません。',
      });
    }
    case 'nullSymbol':
      return exclusive([undefined], () => 0);
    case 'categorizedSymbol':
      return categorized(renderer, reading.expressions.of(attr), classOf);
    case 'graduatedSymbol':
      return graduated(renderer, reading.expressions.of(attr), classOf);
    case 'RuleRenderer':
    case 'RuleBased':
      return ruleBased(renderer, reading, classOf);
    default:
      throw new KasugaiError('unsupported', {
        en: `The renderer "${excerpt(type)}" is not supported.`,
        ja: `レンダラー「${excerpt(type)}」には対応していません。`,
      });
  }
}
