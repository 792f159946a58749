import { isEmpty } from '../../values.ts';
import { clockIn, momentIn } from '../moments.ts';
import { compare, numberIn, type Scalar } from '../scalars.ts';
import { convert, isMoment, toKey, toNumber, toTime } from './convert.ts';
import type { Program } from './program.ts';
import { ANY, BOOLEAN, INTEGER, isLiteral, listed, native, type Term, type Type } from './term.ts';

const spellsMoments = ({ spells }: Term) => spells === 'date' || spells === 'timestamp';
const isDateText = (term: Term) =>
  spellsMoments(term) || (isLiteral(term) && momentIn(String(term.read(0))) !== null);

/** The type in which values are compared; `any` if that depends on the values. */
function typeToCompare(terms: Term[], isQgis: boolean): Type {
  const known = terms.filter(({ type }) => type !== 'null');
  const has = (wanted: Type) => known.some(({ type }) => type === wanted);

  if (has('geometry')) return 'geometry';
  if (known.some(isMoment))
    return known.every(({ type }) => type === 'date') ? 'date' : 'timestamp';
  if (has('number')) return isQgis && (has('text') || has('any')) ? 'any' : 'number';
  if (has('boolean')) return 'boolean';
  if (has('any')) return 'any';

  return !isQgis && known.some(spellsMoments) && known.every(isDateText) ? 'timestamp' : 'text';
}

/** Equal if they spell the same, and what spells nothing is equal to its own text. */
function asKeys(program: Program, terms: Term[], name: string, parse: (text: string) => Scalar) {
  const run = ([value]: Scalar[]) => parse(String(value)) ?? value!;

  return terms.map((term) => program.apply({ name, returns: ANY, isHarmless: true, run }, [term]));
}

/** Undefined unless one of the texts is a column of numbers or of times. */
function bySpelling(program: Program, terms: Term[], isOrder: boolean): Term[] | undefined {
  const has = (wanted: Term['spells']) => terms.some(({ spells }) => spells === wanted);
  const literals = terms.filter(isLiteral).map((term) => term.read(0));

  if (has('time') && terms.every(({ type }) => /text|any|timestamp|null/.test(type))) {
    return isOrder && !literals.some(isEmpty)
      ? terms.map((term) => toTime(program, term))
      : asKeys(program, terms, 'time key', clockIn);
  }
  if (!has('number') || !terms.every(({ type }) => /text|any|null/.test(type))) return undefined;

  if (isOrder) {
    const areNumbers =
      terms.every(({ spells = 'number' }) => spells === 'number') &&
      literals.every((value) => numberIn(value) !== null);

    return areNumbers ? terms.map((term) => toNumber(program, term)) : undefined;
  }

  // Codes match by their text. So do a subquery's columns, which SQLite could not index as keys.
  const areMeasures = terms.every(
    (term) => isLiteral(term) || (term.spells === 'number' && (term.scan ?? literals.length > 0)),
  );

  return areMeasures ? asKeys(program, terms, 'number key', numberIn) : undefined;
}

/** The terms in a form that SQLite compares rightly; undefined if only the values can tell. */
export function comparable(program: Program, terms: Term[], isOrder = false): Term[] | undefined {
  const spelled = bySpelling(program, terms, isOrder);
  if (spelled) return spelled;

  const type = typeToCompare(terms, program.isQgis);
  if (type === 'any') return undefined;

  return terms.map((term) => toKey(program, convert(program, term, type)));
}

/** `operator` is one of SQLite's, or IS. */
export function comparison(program: Program, operator: string, left: Term, right: Term): Term {
  const terms = comparable(program, [left, right], /^[<>]=?$/.test(operator));
  if (terms) return native(BOOLEAN, terms.map(({ sql }) => sql).join(` ${operator} `));

  const run = ([a = null, b = null]: Scalar[]) =>
    a === null || b === null ? Number(a !== b) : compare(a, b);
  const order = program.apply(
    { name: `order ${operator}`, returns: INTEGER, takesNull: operator === 'IS', run },
    [left, right],
  );

  return native(BOOLEAN, `${order.sql} ${operator} 0`);
}

/** Halves the list, as SQLite limits the depth of an expression. */
export function joined(operator: string, terms: Term[]): Term {
  if (terms.length === 1) return terms[0]!;

  const half = terms.length >> 1;
  const [left, right] = [terms.slice(0, half), terms.slice(half)].map(
    (part) => joined(operator, part).sql,
  );

  return native(BOOLEAN, `${left} ${operator} ${right}`);
}

/** If one side of IN is all numbers, a text equals one only by spelling it. */
function asNumbers(program: Program, terms: Term[]): Term[] | undefined {
  const isNumber = ({ type }: Term) => type === 'number' || type === 'null';
  if (!isNumber(terms[0]!) && !terms.slice(1).every(isNumber)) return undefined;

  const run = ([value = null]: Scalar[]) => numberIn(value) ?? value;

  return terms.map((term) =>
    isNumber(term) ? term : program.apply({ name: 'spelled', returns: ANY, run }, [term]),
  );
}

export function membership(program: Program, operands: Term[]): Term {
  const [operand, ...members] = comparable(program, operands) ?? asNumbers(program, operands) ?? [];
  if (operand) return native(BOOLEAN, `${operand.sql} IN (${listed(members)})`);

  return joined(
    'OR',
    operands.slice(1).map((member) => comparison(program, '=', operands[0]!, member)),
  );
}
