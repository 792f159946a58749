/** Finds what a function's name means. */
import { closest, distance } from 'fastest-levenshtein';
import { KasugaiError, problemOf } from '../../../errors.ts';
import { excerpt } from '../../values.ts';
import { DUCKDB } from '../functions/duckdb.ts';
import { QGIS } from '../functions/qgis.ts';
import { callRoutine, checkCount } from '../functions/routine.ts';
import { invalid, lacking } from '../problems.ts';
import { literal, type Call, type Expression, type Ordering } from '../syntax/tree.ts';
import { asSpelled, toKey, toTruth } from './convert.ts';
import type { Scope } from './scope.ts';
import { listed, NULL, type Term } from './term.ts';

type Translate = (scope: Scope, expression: Expression) => Term;

const CHARACTERS_PER_SLIP = 5;
/** What the lazily loaded library may hold. */
const SPATIAL_NAME = /^(st_|[:$]|(geometry_type|geography|x|y)$)/;
/** Aggregates that we lack, and what does their job. */
const SUBSTITUTES: [RegExp, string][] = [
  [/^(list|array_agg|jsonb?_agg)$/i, "string_agg(x, ', ')"],
  [/^(percentile(_cont|_disc)?|quantile(_disc)?|approx_quantile)$/i, 'quantile_cont(x, 0.5)'],
];

export function orderingSql(
  scope: Scope,
  term: Term,
  { isDescending, hasNullsFirst }: Omit<Ordering, 'key'>,
): string {
  const key = asSpelled(scope.program, term);

  return `${keySql(key)} ${isDescending ? 'DESC' : 'ASC'} NULLS ${hasNullsFirst ? 'FIRST' : 'LAST'}`;
}

/** SQLite would take a whole number for the place of a column. */
export function keySql({ sql }: Term): string {
  return /^[(\d+\-)]+$/.test(sql) ? 'NULL' : sql;
}

function unknown(name: string, known: string[]): KasugaiError {
  const [, instead] = SUBSTITUTES.find(([names]) => names.test(name)) ?? [];
  if (instead) return lacking(`${name}()`, instead);

  const shown = excerpt(name);
  const nearest = closest(shown.toLowerCase(), known);
  const refusal = lacking(/^[$@]/.test(name) ? name : `${name}()`);
  if (distance(shown.toLowerCase(), nearest) > shown.length / CHARACTERS_PER_SLIP) return refusal;

  return new KasugaiError('unsupported', {
    en: `${shown}() is not supported. Did you mean ${nearest}()?`,
    ja: `${shown}() には対応していません。もしかして：${nearest}()`,
  });
}

function orderBy(scope: Scope, orderings: Ordering[] | undefined, translate: Translate): string {
  const keys = orderings?.map((ordering) =>
    orderingSql(scope, translate(scope, ordering.key), ordering),
  );

  return keys?.length ? `ORDER BY ${keys.join(', ')}` : '';
}

function windowOf(scope: Scope, { over }: Call, translate: Translate): string {
  if (!over) return '';

  const keys = over.partitionBy.map((key) => toKey(scope.program, translate(scope, key)));

  return `OVER (${keys.length > 0 ? `PARTITION BY ${listed(keys)}` : ''} ${orderBy(scope, over.orderBy, translate)} ${over.frame})`;
}

/** QGIS's `try`, which styles use for a column that only some files have. */
function attempt(
  scope: Scope,
  [first = literal(null), fallback = literal(null)]: Expression[],
  translate: Translate,
): Term {
  try {
    return translate(scope, first);
  } catch (error) {
    if (problemOf(error).code !== 'notFound') throw error;

    return translate(scope, fallback);
  }
}

export function translateCall(scope: Scope, call: Call, translate: Translate): Term {
  const { program, grouping } = scope;
  const spatial = program.setting.spatial?.functions;
  const name = call.name.toLowerCase();
  if (program.isQgis && name === 'try') return attempt(scope, call.args, translate);

  const library = program.isQgis ? QGIS : DUCKDB;
  const named = library.get(name) ?? spatial?.get(name);
  const meaning = (named && 'ofGroup' in named && call.args.length === 1 && named.ofGroup) || named;

  if (!meaning) {
    if (spatial || !SPATIAL_NAME.test(name))
      throw unknown(call.name, [...library.keys(), ...(spatial?.keys() ?? [])]);
    program.needsSpatial = true;

    return NULL;
  }

  const isAggregate = 'gather' in meaning;
  if (!isAggregate && (call.over || call.filter || call.isDistinct || call.orderBy?.length))
    throw lacking(`${call.name}(…) OVER / FILTER / DISTINCT / ORDER BY`);

  const inner = isAggregate && !call.over ? { ...scope, grouping: undefined } : scope;
  const args = call.args.map((arg) => translate(inner, arg));
  if ('run' in meaning) return callRoutine(program, call.name, meaning, args);

  checkCount(call.name, meaning.count, args);
  if ('expand' in meaning) return meaning.expand(args, program, scope);

  if (!grouping) {
    throw invalid(
      `${call.name}() works on many rows, so it cannot stand in WHERE, a filter or another aggregate. Use HAVING, QUALIFY or a subquery, in a query.`,
      `${call.name}() は複数の行を対象にするため、WHERE やフィルター、集計関数の中には書けません。クエリで HAVING、QUALIFY、サブクエリを使ってください。`,
    );
  }
  if (!call.over) grouping.hasAggregate = true;

  const filter = call.filter && toTruth(program, translate(inner, call.filter)).sql;
  const order = orderBy(inner, call.orderBy, translate);
  const window = windowOf(scope, call, translate);

  return meaning.gather(args, program, (sqliteName, terms, own = {}) => {
    const conditions = [filter, own.filter].filter(Boolean).join(' AND ');
    const list = listed(call.isDistinct ? terms.map((term) => toKey(program, term)) : terms);

    return `${sqliteName}(${call.isDistinct ? 'DISTINCT' : ''} ${list} ${own.order ?? order}) ${conditions && `FILTER (WHERE ${conditions})`} ${window}`;
  });
}
