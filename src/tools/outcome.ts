import type { ToolOutcome, ToolResult } from '../elements/bus.ts';
import { KasugaiError, type Problem } from '../errors.ts';

export function failure(problem: Problem): ToolOutcome {
  const result: ToolResult = { ok: false, error: { code: problem.code, message: problem.en } };

  return { result, forModel: JSON.stringify(result), caption: problem, undoable: false };
}

export function detached(): KasugaiError {
  return new KasugaiError('unavailable', {
    en: 'The map is not in the page, or has opened another project.',
    ja: '地図がページにないか、別のプロジェクトに切り替わりました。',
  });
}
