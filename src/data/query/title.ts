import { nameAmong } from '../../names.ts';
import { fold } from '../../text.ts';
import { perDataset, type Dataset } from '../dataset.ts';
import { isEmpty, textOf } from '../values.ts';

/** Names of fields that name a feature, best first. They are matched after `fold`. */
const NAME_FIELDS = [
  /^(name[:_]ja|名称|名前|施設名称?等?|施設・場所名|name|title|たいとる)$/,
  /(施設|場所|避難所|すぽっと|店舗?|駅|公園|学校).?名|名称/,
  /^(label|らべる|nom|nombre|件名|表題|題名)$|(name|title)$|^name/,
  /名(等|\(.*\))?$/,
];
/** Readings, translations, and the names of what a feature belongs to. */
const SECOND_BEST =
  /かな|がな|仮名|よみ|読み|kana|yomi|英語|英字|english|[_:]en$|都道府県|市区?町村|県名|自治体|団体|管理者|担当|所管|ふぁいる|file|user|pref|city|country/;

const detectedField = perDataset(({ attributes, shapes }) => {
  const hasValues = (field: string) => {
    const column = attributes.column(field);

    return shapes.arrays.partFeatures.some((feature) => !isEmpty(column(feature)));
  };

  return attributes.fields
    .map((field) => ({
      field,
      form: NAME_FIELDS.findIndex((pattern) => pattern.test(fold(field))),
      isSecondBest: +SECOND_BEST.test(fold(field)),
    }))
    .filter(({ form }) => form >= 0)
    .sort((a, b) => a.isSecondBest - b.isSecondBest || a.form - b.form)
    .find(({ field }) => hasValues(field))?.field;
});

/** The field that a name means: itself, or one that differs only in width, case or kana type. */
export function fieldNamed({ attributes: { fields } }: Dataset, name: string): string | undefined {
  return nameAmong(name, fields);
}

/** The field that names features: `label` if the dataset has it, else a detected one. */
export function titleField(dataset: Dataset, label?: string): string | undefined {
  return (label && fieldNamed(dataset, label)) || detectedField(dataset);
}

/** Each feature's title, empty if it has none. */
export function titlesOf(dataset: Dataset, label?: string): (feature: number) => string {
  const field = titleField(dataset, label);
  if (field === undefined) return () => '';

  const column = dataset.attributes.column(field);

  return (feature) => textOf(column(feature)).trim();
}
