/** Finds the rows that hold some words, in any width, case or kana type. */
import { fold } from '../../text.ts';
import type { Column } from '../attributes.ts';
import { perDataset, type Dataset } from '../dataset.ts';
import { textOf } from '../values.ts';

/** Keeps a word from matching across two cells. */
const BETWEEN_CELLS = '\0';
/** Folded text that a dataset keeps for the next search. Rows past it are folded each time. */
const KEPT_CHARACTERS = 64_000_000;
const PART_OF_NUMBER = /^[-+.e]*\d[-+.e\d]*$|^[-.]$/;

function holdsText(column: Column, total: number): boolean {
  for (let feature = 0; feature < total; feature++) {
    if (typeof (column(feature) ?? 0) !== 'number') return true;
  }

  return false;
}

/** Spelling numbers out is most of the work in a wide table, and few searches need it. */
const cellsOf = perDataset(({ attributes, shapes }) => {
  const texts: Column[] = [];
  const numbers: Column[] = [];
  const known: string[] = [];
  let room = KEPT_CHARACTERS;

  for (const column of attributes.fields.map((field) => attributes.column(field))) {
    (holdsText(column, shapes.featureTotal) ? texts : numbers).push(column);
  }
  known.length = shapes.featureTotal;

  function textAt(feature: number): string {
    if (known[feature] !== undefined) return known[feature];

    const text = fold(texts.map((column) => textOf(column(feature))).join(BETWEEN_CELLS));
    if ((room -= text.length) > 0) known[feature] = text;

    return text;
  }

  return { numbers, textAt };
});

/** Undefined if the search has no words. */
export function rowSearch(dataset: Dataset, search: string) {
  const words = search.split(/\s+/).map(fold).filter(Boolean);
  if (words.length === 0) return undefined;

  const { numbers, textAt } = cellsOf(dataset);
  const wanted = words.map((word) => ({ word, columns: PART_OF_NUMBER.test(word) ? numbers : [] }));

  return (feature: number): boolean => {
    const text = textAt(feature);

    return wanted.every(
      ({ word, columns }) =>
        text.includes(word) || columns.some((column) => textOf(column(feature)).includes(word)),
    );
  };
}
