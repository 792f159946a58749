/** Rows that have an address and no position. */
import type { Phrase } from '../language.ts';
import { notFound } from '../names.ts';
import { fold } from '../text.ts';
import { withField, type Attributes } from './attributes.ts';
import type { Geocoded } from './contract.ts';
import { featuresOf, type Dataset } from './dataset.ts';
import { ShapesBuilder } from './geometry/builder.ts';
import { geometryOf } from './geometry/to-geojson.ts';
import { fieldNamed } from './query/title.ts';
import { textOf } from './values.ts';

/** Best first. They are matched after `fold`. */
const ADDRESS_FIELDS = [/^(住所|所在地|address|所在地_連結表記)$/, /住所|所在地|address/];
const NOT_AN_ADDRESS = /mail|めーる|かな|kana|こーど|code|id$|郵便|緯度|経度/;
const MATCH_FIELD = 'geocoded_address';

export function addressField({
  attributes,
}: {
  attributes: Pick<Attributes, 'fields'>;
}): string | undefined {
  const fields = attributes.fields.filter((field) => !NOT_AN_ADDRESS.test(fold(field)));

  return ADDRESS_FIELDS.flatMap((form) => fields.filter((field) => form.test(fold(field))))[0];
}

function addressesIn(dataset: Dataset, field: string): (feature: number) => string {
  const column = dataset.attributes.column(field);

  return (feature) => (dataset.shapes.isPlaced(feature) ? '' : textOf(column(feature)).trim());
}

/** The distinct addresses of the rows that are not on the map. */
export function unplacedAddresses(dataset: Dataset, name?: string) {
  const field = name ? fieldNamed(dataset, name) : addressField(dataset);
  if (field === undefined) {
    throw notFound({ en: 'field', ja: '属性' }, name ?? '住所', dataset.attributes.fields);
  }

  const addresses = new Set(Array.from(featuresOf(dataset), addressesIn(dataset, field)));
  addresses.delete('');

  return { field, addresses: [...addresses] };
}

function placedByAddress(count: number): Phrase {
  return {
    en: `${count} of the rows were placed by their address, with GSI's search; "${MATCH_FIELD}" says what it matched. Export the layer to keep these positions.`,
    ja: `${count} 件は、国土地理院の住所検索で求めた位置に表示しています（一致した住所は「${MATCH_FIELD}」）。位置を残すにはレイヤーを書き出してください。`,
  };
}

const stillUnplaced = (count: number): Phrase => ({
  en: `${count} of the rows could not be placed. The table gives each one's reason.`,
  ja: `${count} 件は位置を求められませんでした。理由は一覧表で確認できます。`,
});

/** Puts rows where their address was found. A row that has a position keeps it. */
export function geocoded(dataset: Dataset, runs: Geocoded[] = []): Dataset {
  if (runs.length === 0) return dataset;

  const lookups = runs.map(({ field, found }) => ({
    addressOf: addressesIn(dataset, field),
    found,
  }));
  const builder = new ShapesBuilder();
  const unplaced = new Map(dataset.unplaced);
  const matches = new Map<number, string>();

  for (let feature = 0; feature < dataset.shapes.featureTotal; feature++) {
    const results = lookups.flatMap(({ addressOf, found }) => found.get(addressOf(feature)) ?? []);
    const result = results.find((one) => 'title' in one) ?? results.at(-1);

    if (result && 'title' in result) {
      builder.addPoint(result.longitude, result.latitude);
      matches.set(feature, result.title);
      unplaced.delete(feature);
    } else {
      const line = unplaced.get(feature)?.line ?? feature + 1;

      builder.add(geometryOf(dataset.shapes.arrays, feature));
      if (result) unplaced.set(feature, { line, reason: result });
    }
  }
  if (matches.size === 0) return { ...dataset, unplaced };

  return {
    ...dataset,
    shapes: builder.finish(),
    attributes: withField(
      dataset.attributes,
      MATCH_FIELD,
      (feature) => matches.get(feature) ?? null,
    ),
    warnings: [
      placedByAddress(matches.size),
      ...(unplaced.size > 0 ? [stillUnplaced(unplaced.size)] : []),
      ...dataset.warnings.filter(({ isAboutUnplaced }) => !isAboutUnplaced),
    ],
    focus: undefined,
    unplaced,
  };
}
