import { clockIn, momentIn, printMoment } from '../moments.ts';
import { lacking, unconvertible } from '../problems.ts';
import { numberIn, round, truthIn, type Scalar } from '../scalars.ts';
import type { Expression } from '../syntax/tree.ts';
import { isMoment, mismatch, toText } from './convert.ts';
import type { Program } from './program.ts';
import { BOOLEAN, DOUBLE, INTEGER, TIME, type Kind, type Term } from './term.ts';

type Cast = Extract<Expression, { kind: 'cast' }>;
/** Gives null for a value that does not fit. */
type Target = [Kind, (value: Scalar) => Scalar];

const INTEGER_BITS: Record<string, number> = {
  TINYINT: 8,
  SMALLINT: 16,
  INT2: 16,
  INT: 32,
  INT4: 32,
  INTEGER: 32,
  BIGINT: 64,
  INT8: 64,
  INT64: 64,
  LONG: 64,
  HUGEINT: 64,
};
const DEFAULT_DECIMAL = [18, 3];

function roundToEven(number: number): number {
  const rounded = Math.round(number);

  return rounded - number === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function numeric(kind: Kind, fit: (number: number | bigint) => Scalar): Target {
  return [
    kind,
    (value) => {
      const number = numberIn(value);

      return number === null ? null : fit(number);
    },
  ];
}

function targetOf({ type, sizes }: Cast, from: Kind): Target {
  const bits = INTEGER_BITS[type];
  if (bits) {
    const toWhole = from.type === 'number' && from.scale === undefined ? roundToEven : round;

    return numeric(INTEGER, (number) => {
      const whole = typeof number === 'bigint' ? number : toWhole(number);

      return whole >= -(2 ** (bits - 1)) && whole < 2 ** (bits - 1) ? whole : null;
    });
  }

  if (/^(DECIMAL|NUMERIC)$/.test(type)) {
    const [width, scale = 0] = sizes.length > 0 ? sizes : DEFAULT_DECIMAL;

    return numeric({ type: 'number', scale }, (number) => {
      const rounded = round(Number(number), scale);

      return Math.abs(rounded) < 10 ** (width! - scale) ? rounded : null;
    });
  }

  // A single-precision FLOAT would move a position by a metre.
  if (/^(DOUBLE|FLOAT[48]?|REAL)$/.test(type)) return numeric(DOUBLE, Number);
  if (/^BOOL(EAN)?$/.test(type)) return [BOOLEAN, truthIn];
  if (type === 'TIME') return [TIME, (value) => clockIn(String(value))];
  if (!/^(DATE|DATETIME|TIMESTAMP)$/.test(type)) throw lacking(`CAST(… AS ${type})`);

  const moment = type === 'DATE' ? 'date' : 'timestamp';

  return [{ type: moment }, (value) => printMoment(momentIn(String(value)) ?? NaN, moment)];
}

export function cast(program: Program, form: Cast, term: Term): Term {
  if (/^(VARCHAR|TEXT|STRING|CHAR|CHARACTER|JSON)$/.test(form.type))
    return { ...toText(program, term), spells: undefined };

  const [returns, fit] = targetOf(form, term);
  if (term.type === 'geometry' || (isMoment(term) && !isMoment(returns) && returns !== TIME))
    throw mismatch(term, returns.type);

  const run = ([value]: Scalar[]) => {
    const fitted = fit(value!);
    if (fitted === null && !form.isTry) throw unconvertible(String(value), form.type);

    return fitted;
  };
  const name = `cast ${form.type} ${form.sizes.join()} ${form.isTry}`;

  return program.apply({ name, returns, isHarmless: form.isTry, run }, [term]);
}
