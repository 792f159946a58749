/** Limits of GeoParquet, FlatGeobuf and GeoPackage. `docs/indexed-formats.md` explains each. */
import { KasugaiError } from '../../../errors.ts';
import { MEGABYTE } from '../file.ts';

/** What is read of a GeoParquet or FlatGeobuf file: all of it, or what a view needs. */
export const MAX_INDEXED_BYTES = 512 * MEGABYTE;
/** What a file's pages, or the rows of its views, may come to. */
export const MAX_INFLATED_BYTES = 1024 * MEGABYTE;
export const MAX_PAGE_BYTES = 256 * MEGABYTE;
export const MAX_ROWS = 10_000_000;
/** In one Parquet column, or in one GeoPackage table. */
export const MAX_VALUES = 50_000_000;

export function checkInflated(bytes: number, limit = MAX_INFLATED_BYTES): void {
  if (bytes <= limit) return;

  throw new KasugaiError('tooLarge', {
    en: `The file inflates to more than the limit of ${limit / MEGABYTE} MB. Split it, or remove the attributes that are not needed.`,
    ja: `展開後の大きさが上限の ${limit / MEGABYTE} MB を超えています。分割するか、不要な属性を削除してください。`,
  });
}

export function checkCount(count: number, of: 'rows' | 'values'): void {
  const [limit, ja] = of === 'rows' ? [MAX_ROWS, '行'] : [MAX_VALUES, '値'];
  if (count <= limit) return;

  const shown = limit.toLocaleString('en');

  throw new KasugaiError('tooLarge', {
    en: `The file has more than the limit of ${shown} ${of}. Split it.`,
    ja: `${ja}の数が上限の ${shown} を超えています。ファイルを分割してください。`,
  });
}
