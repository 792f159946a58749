/** What is right in other engines, runs here too, and gives a wrong answer. */

const MEASURING = /\bST_(Distance|DWithin|Buffer|Length|Perimeter|Area)\s*\(/i;
/** A reach in degrees, or the metres or kilometres in a degree. */
const FOR_DEGREES = /[<,=]\s*0?\.0\d*[1-9]|[*/]\s*(?:\(\s*)?111(\d{3})?(?!\d)/;

const HABITS = [
  {
    signs: [MEASURING, FOR_DEGREES],
    advice:
      'ST_Distance, ST_DWithin, ST_Buffer, ST_Length and ST_Area work in metres here, and the query has a number that looks meant for degrees. If so, this result is wrong: write metres and run it again.',
  },
  {
    signs: [/\bST_GeometryType\b/i, /'ST_\w+'/],
    advice: "ST_GeometryType gives 'POINT', 'MULTIPOLYGON' and so on, never 'ST_Point'.",
  },
];

/** Empty if the query shows none. */
export function habitsIn(sql: string): string {
  return HABITS.filter(({ signs }) => signs.every((sign) => sign.test(sql)))
    .map(({ advice }) => advice)
    .join(' ');
}
