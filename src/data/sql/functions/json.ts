/** Attributes that are objects or lists reach SQL as JSON text. */
import { isRecord } from '../../values.ts';
import { lacking } from '../problems.ts';
import type { Scalar } from '../scalars.ts';
import type { Program } from '../translate/program.ts';
import { noColumn } from '../translate/scope.ts';
import { constant, TEXT, type Term } from '../translate/term.ts';
import { callRoutine, routine } from './routine.ts';

const STEP = /\.(?:"([^"]*)"|([^.[*]+))|\[(\d+)\]/gy;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function stepsOf(path: string | number): (string | number)[] {
  if (typeof path === 'number' || !/^[$/]/.test(path)) return [path];
  if (path.startsWith('/')) return path.split('/').slice(1);
  if (path.slice(1).replace(STEP, '') !== '') throw lacking(`json_extract(…, '${path}')`);

  return [...path.slice(1).matchAll(STEP)].map(
    ([, quoted, bare, place]) => quoted ?? bare ?? Number(place),
  );
}

function valueAt(json: string, path: string | number): unknown {
  return stepsOf(path).reduce((value, step) => {
    if (Array.isArray(value)) return value.at(Number(step)) as unknown;

    return isRecord(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }, parsed(json));
}

function scalarAt(json: string, path: string | number): Scalar {
  const value = valueAt(json, path) ?? null;

  return value === null || typeof value === 'string' || typeof value === 'number'
    ? value
    : JSON.stringify(value);
}

const MEMBER = routine('any text -> any', scalarAt);

/** A member of a struct, as in `names.primary`. */
export function memberOf(program: Program, term: Term, path: string[]): Term {
  const mayHaveMembers = term.spells === 'json' || term.type === 'any' || term.type === 'null';
  if (path.length > 0 && !mayHaveMembers)
    throw noColumn([term.name, ...path].join('.'), [{ name: term.name! }]);

  return path.length === 0
    ? term
    : callRoutine(program, 'member', MEMBER, [term, constant(`/${path.join('/')}`, TEXT)]);
}

export const JSON_FUNCTIONS = {
  json_extract: routine('any any -> text', (json: string, path: string) =>
    JSON.stringify(valueAt(json, path)),
  ),
  json_extract_string: routine('any any -> text', (json: string, path: string) =>
    scalarAt(json, path)?.toString(),
  ),
};
