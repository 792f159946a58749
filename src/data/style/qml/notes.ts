import type { Phrase } from '../../../language.ts';
import { excerpt } from '../../values.ts';
import { MAX_WARNINGS } from './limits.ts';

/** A thing's name: QGIS's own word for it, or a text in both languages. */
type Name = Phrase | string;

const phraseOf = (name: Name) =>
  typeof name === 'string' ? { en: `"${excerpt(name)}"`, ja: `「${excerpt(name)}」` } : name;

/** Where the map differs from QGIS, each thing said once. */
export class Notes {
  private readonly said = new Map<string, Phrase>();

  get warnings(): Phrase[] {
    const all = [...this.said.values()];
    const more = all.length - MAX_WARNINGS;
    const rest = {
      en: `Style: ${more} more warnings.`,
      ja: `スタイル：ほかに ${more} 件の警告があります。`,
    };

    return more > 0 ? [...all.slice(0, MAX_WARNINGS), rest] : all;
  }

  add({ en, ja }: Phrase): void {
    this.said.set(en, { en: `Style: ${en}`, ja: `スタイル：${ja}` });
  }

  leftOut(name: Name): void {
    const { en, ja } = phraseOf(name);

    this.add({ en: `${en} is left out.`, ja: `${ja}は反映していません。` });
  }

  drawnAs(name: Name, substitute: Phrase): void {
    const { en, ja } = phraseOf(name);

    this.add({
      en: `${en} is drawn as ${substitute.en}.`,
      ja: `${ja}は${substitute.ja}で代用しています。`,
    });
  }
}

export const A_CIRCLE = { en: 'a circle', ja: '円' };
export const A_FLAT_COLOR = { en: 'a flat colour', ja: '単色' };
export const MAP_UNITS = { en: 'a size in map units', ja: '地図単位の大きさ' };
export const METERS = { en: 'metres on the ground', ja: '地上のメートル' };
