import { callRoutine } from '../functions/routine.ts';
import { ADD_DAYS, DAYS_BETWEEN } from '../functions/dates.ts';
import { lacking } from '../problems.ts';
import { numberIn, type Scalar } from '../scalars.ts';
import { asSpelled, isMoment, toNumber, toText } from './convert.ts';
import type { Program } from './program.ts';
import { ANY, DOUBLE, INTEGER, isLiteral, native, TEXT, type Kind, type Term } from './term.ts';

/** Beyond this, a double does not hold a decimal exactly. */
const MAX_SCALE = 12;

function onDates(program: Program, operator: string, left: Term, right: Term): Term {
  const types = [left.type, operator, right.type].join(' ');
  const [date, days] = left.type === 'date' ? [left, right] : [right, left];

  if (types === 'date - date') return callRoutine(program, '-', DAYS_BETWEEN, [left, right]);
  if (/^(date [+-] (number|null)|number \+ date)$/.test(types)) {
    return callRoutine(program, '+', ADD_DAYS, [date, native(INTEGER, `${operator}${days.sql}`)]);
  }

  throw lacking(types.toUpperCase(), "date_diff('day', a, b) / + INTERVAL 1 DAY");
}

const isWords = (term: Term) =>
  term.spells === 'words' ||
  (term.type === 'text' && isLiteral(term) && numberIn(term.read(0)) === null);

/** QGIS joins two texts with +, taking NULL for an empty one. A number beside words was text there. */
function addOrJoin(program: Program, left: Term, right: Term): Term {
  const hasWords = isWords(left) || isWords(right);
  const areTexts = hasWords || (left.type === 'text' && right.type === 'text');
  const text: Kind = hasWords ? { ...TEXT, spells: 'words' } : TEXT;
  const run = ([a = null, b = null]: Scalar[]) => {
    if (areTexts || (typeof a === 'string' && typeof b === 'string')) return `${a ?? ''}${b ?? ''}`;

    return Number(numberIn(a) ?? NaN) + Number(numberIn(b) ?? NaN);
  };

  return program.apply({ name: '+', returns: areTexts ? text : ANY, takesNull: true, run }, [
    left,
    right,
  ]);
}

function divide(program: Program, operator: string, a: Term, b: Term): Term {
  const quotient = `CAST(${a.sql} AS REAL) / ${b.sql}`;

  if (operator === '//' && program.isQgis) return native(INTEGER, `floor(${quotient})`);
  if (operator === '//' && a.scale === 0 && b.scale === 0)
    return native(INTEGER, `CAST(${a.sql} AS INTEGER) / CAST(${b.sql} AS INTEGER)`);
  if (operator === '//' || program.isQgis || (isLiteral(b) && b.read(0) !== 0))
    return native(DOUBLE, quotient);

  // Division by zero is infinite in DuckDB, and NULL in SQLite.
  return program.apply({ name: '/', returns: DOUBLE, run: ([x, y]) => Number(x) / Number(y) }, [
    a,
    b,
  ]);
}

function remainder(program: Program, a: Term, b: Term, scale: number): Term {
  const unit = 10 ** scale;
  const run = ([x, y]: Scalar[]) =>
    scale > 0
      ? (Math.round(Number(x) * unit) % Math.round(Number(y) * unit)) / unit
      : Number(x) % Number(y);

  return program.apply(
    { name: '%', returns: scale > 0 ? { type: 'number', scale } : DOUBLE, run },
    [a, b],
  );
}

export function arithmetic(program: Program, operator: string, left: Term, right: Term): Term {
  if (operator === '||')
    return native(TEXT, `${toText(program, left).sql} || ${toText(program, right).sql}`);

  const dates = [asSpelled(program, left), asSpelled(program, right)] as const;
  if (dates.some(isMoment) && !(program.isQgis && left.type === 'text'))
    return onDates(program, operator, ...dates);
  if (
    program.isQgis &&
    operator === '+' &&
    ([left, right].every(({ type }) => /text|any/.test(type)) || [left, right].some(isWords))
  ) {
    return addOrJoin(program, left, right);
  }

  const [a, b] = [toNumber(program, left), toNumber(program, right)];
  if (operator === '^') return native(DOUBLE, `pow(${a.sql}, ${b.sql})`);
  if (operator === '/' || operator === '//') return divide(program, operator, a, b);

  const scales = [a.scale ?? NaN, b.scale ?? NaN] as const;
  const places = operator === '*' ? scales[0] + scales[1] : Math.max(...scales);
  const scale = places <= (program.isQgis ? 0 : MAX_SCALE) ? places : NaN;
  const sql = `${a.sql} ${operator} ${b.sql}`;
  if (scale === 0) return native(INTEGER, sql);
  if (operator === '%') return remainder(program, a, b, scale);

  // DuckDB reckons with written decimals exactly: there, 3 * 0.1 is 0.3.
  return scale > 0
    ? native({ type: 'number', scale }, `round((${sql}) * 1e${scale}) / 1e${scale}`)
    : native(DOUBLE, sql);
}
