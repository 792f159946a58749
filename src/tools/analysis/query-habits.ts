/** What is right in other engines, runs here too, and gives a wrong answer. */

const MEASURING = /\bST_(Distance|DWithin|Buffer|Length|Perimeter|Area)\s*\(/i;
/** A reach in degrees, or the metres or kilometres in a degree. */
const FOR_DEGREES = /[<,=]\s*0?\.0\d*[1-9]|[*/]\s*(?:\(\s*)?111(\d{3})?(?!\d)/;
/** Less than a metre. Elsewhere such a number may be a share. */
const SHORT_REACH =
  /\bST_(?:(?:DWithin\s*\([^(),]*,|Buffer\s*\()[^(),]*,\s*0?\.\d*[1-9]\d*\s*[,)]|Distance\s*\([^()]*\)\s*[<>]=?\s*0?\.\d*[1-9])/i;
const INNERMOST = /\([^()]*\)/g;

/** Takes brackets away from the inside out, so that each call is seen with bare arguments. */
function hasShortReach(sql: string): boolean {
  if (SHORT_REACH.test(sql)) return true;

  const outer = sql.replace(INNERMOST, ' ');

  return outer !== sql && hasShortReach(outer);
}

const HABITS = [
  {
    shows: (sql: string) => MEASURING.test(sql) && (FOR_DEGREES.test(sql) || hasShortReach(sql)),
    advice:
      'ST_Distance, ST_DWithin, ST_Buffer, ST_Length and ST_Area work in metres here, and the query has a number that looks meant for degrees. If so, this result is wrong: write metres and run it again.',
  },
  {
    shows: (sql: string) => /\bST_GeometryType\b/i.test(sql) && /'ST_\w+'/.test(sql),
    advice: "ST_GeometryType gives 'POINT', 'MULTIPOLYGON' and so on, never 'ST_Point'.",
  },
];

/** Empty if the query shows none. */
export function habitsIn(sql: string): string {
  return HABITS.filter(({ shows }) => shows(sql))
    .map(({ advice }) => advice)
    .join(' ');
}
