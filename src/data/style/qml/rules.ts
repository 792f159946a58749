/** Trees of rules, which both symbols and labels may have. */
import { isInRange, type ScaleRange } from '../../../scale.ts';
import { numberOf } from '../../values.ts';
import { isTrue, type Expression, type Expressions } from './expressions.ts';
import { childrenOf, type Node } from './xml.ts';

/** The filter of a rule that takes what its siblings do not. */
export const ELSE = /^\s*else\s*$/i;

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
    const isElse = ELSE.test(filter);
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

interface Walk {
  feature: number;
  /** With none, every rule is in range. */
  scale?: number;
  /** A rule that is out of range leaves the feature to ELSE. In QGIS those of labels do. */
  yields?: boolean;
}

/** True if a rule takes the feature, as one that is switched off also does. */
function takes<Payload>(rules: Rule<Payload>[], walk: Walk, found: Payload[]): boolean {
  const { feature, scale, yields } = walk;
  const isTakenBy = (rule: Rule<Payload>) => {
    if (rule.filter && !isTrue(rule.filter.value(feature))) return false;
    if (!rule.isActive) return true;

    const isShown = scale === undefined || isInRange(rule, scale);
    if (!isShown && yields) return false;
    if (isShown && rule.payload) found.push(rule.payload);

    return takes(rule.children, walk, isShown ? found : []) || !!rule.payload;
  };
  const anyTakes = (isElse: boolean) =>
    rules.filter((rule) => rule.isElse === isElse && isTakenBy(rule)).length > 0;

  return anyTakes(false) || anyTakes(true);
}

export const covers = <Payload>(rules: Rule<Payload>[], feature: number) =>
  takes(rules, { feature }, []);

/** What every matching rule holds, from the bottom up. ELSE takes what its siblings do not. */
export function matching<Payload>(rules: Rule<Payload>[], walk: Walk): Payload[] {
  const found: Payload[] = [];

  takes(rules, walk, found);

  return found;
}
