import { KasugaiError } from '../../errors.ts';

const MAX_DEPTH = 200;

/** Refuses JSON or XML that is deep enough to overflow the stack of whatever walks it. */
export function checkNesting(depth: number): void {
  if (depth <= MAX_DEPTH) return;

  throw new KasugaiError('tooLarge', {
    en: `The file is nested more than ${MAX_DEPTH} levels deep, which is the limit.`,
    ja: `入れ子の深さが上限の ${MAX_DEPTH} 段を超えています。`,
  });
}
