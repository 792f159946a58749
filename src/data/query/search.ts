import { sort } from 'd3-array';
import { chord } from '../../ellipsoid.ts';
import { fold } from '../../text.ts';
import type { Position, SearchHit } from '../contract.ts';
import { perDataset, type Dataset } from '../dataset.ts';
import { anchorOf } from '../geometry/anchor.ts';
import { isStyleField } from '../style/simplestyle.ts';
import { textOf } from '../values.ts';
import { titleField, titlesOf } from './title.ts';

/** Keeps a word from matching across two values. `fold` leaves it alone, and nobody types it. */
const BETWEEN_VALUES = '\0';

const RANKS = { title: 0, titleStart: 1, allInTitle: 2, someInTitle: 3, elsewhere: 4 };

export interface Searched {
  key: string;
  dataset: Dataset;
  label?: string;
}

const searchedFields = ({ attributes }: Dataset) =>
  attributes.fields.filter((field) => !isStyleField(field));

/** All the values of each feature as one folded text; empty for a feature without a position. */
const foldedRows = perDataset((dataset) => {
  const { attributes, shapes } = dataset;
  const columns = searchedFields(dataset).map((field) => attributes.column(field));

  return Array.from({ length: shapes.featureTotal }, (_, feature) =>
    shapes.isPlaced(feature)
      ? fold(columns.map((column) => textOf(column(feature))).join(BETWEEN_VALUES))
      : '',
  );
});

/** By title field, the folded titles that searches have needed so far. */
const foldedTitles = perDataset(() => new Map<string | undefined, (string | undefined)[]>());

function titleFolder({ dataset, label }: Searched): (feature: number) => string {
  const field = titleField(dataset, label);
  const titleOf = titlesOf(dataset, label);
  const known =
    foldedTitles(dataset).get(field) ?? new Array<string | undefined>(dataset.shapes.featureTotal);

  foldedTitles(dataset).set(field, known);

  return (feature) => (known[feature] ??= fold(titleOf(feature)));
}

function rankOf(title: string, words: string[], phrase: string): number {
  if (title.startsWith(phrase)) return title === phrase ? RANKS.title : RANKS.titleStart;
  if (words.every((word) => title.includes(word))) return RANKS.allInTitle;

  return words.some((word) => title.includes(word)) ? RANKS.someInTitle : RANKS.elsewhere;
}

/** Names the value that holds the most words; of equals, the title. */
function hitOf({ key, dataset, label }: Searched, index: number, words: string[]): SearchHit {
  const title = titleField(dataset, label);
  const [best] = searchedFields(dataset)
    .map((attr) => {
      const value = textOf(dataset.attributes.column(attr)(index));

      return { attr, value, held: words.filter((word) => fold(value).includes(word)).length };
    })
    .sort((a, b) => b.held - a.held || +(b.attr === title) - +(a.attr === title));

  return {
    key,
    index,
    ...anchorOf(dataset.shapes, index),
    title: titlesOf(dataset, label)(index),
    attr: best!.attr,
    value: best!.value,
  };
}

export function search(layers: Searched[], query: string, limit: number, near?: Position) {
  const words = query
    .split(/[\s\0]+/)
    .map(fold)
    .filter(Boolean);
  const phrase = words.join('');
  const byRank = Object.values(RANKS).map((): { layer: Searched; index: number }[] => []);
  let total = 0;

  for (const layer of words.length > 0 ? layers : []) {
    const titleOf = titleFolder(layer);

    foldedRows(layer.dataset).forEach((text, index) => {
      if (!words.every((word) => text.includes(word))) return;

      const title = titleOf(index);
      const equals = byRank[near ? +!title.endsWith(phrase) : rankOf(title, words, phrase)]!;
      if (near || equals.length < limit) equals.push({ layer, index });
      total++;
    });
  }

  const ordered = byRank.flatMap((equals) =>
    near
      ? sort(equals, ({ layer, index }) => chord(anchorOf(layer.dataset.shapes, index), near))
      : equals,
  );
  const best = ordered.slice(0, limit);

  return { hits: best.map(({ layer, index }) => hitOf(layer, index, words)), total };
}
