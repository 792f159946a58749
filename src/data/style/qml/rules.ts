/** Trees of rules, which both symbols and labels may have. */
import { isInRange, type ScaleRange } from '../../../scale.ts';
import { numberOf } from '../../values.ts';
import { isTrue, type Expression, type Expressions } from './expressions.ts';
import { childrenOf, type Node } from './xml.ts';

export interface Rule<Payload> extends ScaleRange {
  filter?: Expression;
  isElse: boolean;
  isActive: boolean;
  payload?: Payload;
  children: Rule<Payload>[];
}

/** `payloadOf` is called in the order of the legend, and not for what is switched off. */
export function readRules<Payload>(
  parent: Node | undefined,
  expressions: Expressions,
  payloadOf: (rule: Node) => Payload | undefined,
): Rule<Payload>[] {
  return childrenOf(parent, 'rule').map((element) => {
    const { filter = '', checkstate, active, scalemindenom, scalemaxdenom } = element.attributes;
    const isElse = /^\s*else\s*$/i.test(filter);
    const isActive = (checkstate ?? active) !== '0';

    return {
      filter: isElse || !filter.trim() ? undefined : expressions.of(filter),
      isElse,
      isActive,
      minScale: numberOf(scalemaxdenom) || 0,
      maxScale: numberOf(scalemindenom) || 0,
      payload: isActive ? payloadOf(element) : undefined,
      children: isActive ? readRules(element, expressions, payloadOf) : [],
    };
  });
}

export function everyRule<Payload>(rules: Rule<Payload>[]): Rule<Payload>[] {
  return rules.flatMap((rule) => [rule, ...everyRule(rule.children)]);
}

/** Adds what applies to `found`. True if a rule took the feature, as one switched off also does. */
export function collect<Payload>(
  rules: Rule<Payload>[],
  feature: number,
  scale: number,
  found: Payload[],
): boolean {
  const takes = (rule: Rule<Payload>) => {
    if (rule.filter && !isTrue(rule.filter.value(feature))) return false;
    if (!rule.isActive) return true;
    if (!isInRange(rule, scale)) return false;
    if (rule.payload) found.push(rule.payload);

    return collect(rule.children, feature, scale, found) || !!rule.payload;
  };
  const anyTakes = (isElse: boolean) =>
    rules.filter((rule) => rule.isElse === isElse && takes(rule)).length > 0;

  return anyTakes(false) || anyTakes(true);
}

/** What every matching rule holds, from the bottom up. ELSE takes what its siblings do not. */
export function matching<Payload>(
  rules: Rule<Payload>[],
  feature: number,
  scale: number,
): Payload[] {
  const found: Payload[] = [];

  collect(rules, feature, scale, found);

  return found;
}
