/** What the data says of a shelter, in words. */
import type { Language, Phrase } from './language.ts';
import { fitFor, HAZARD_NAMES, STATUS_NAMES, type Hazard, type Shelter } from './shelter.ts';

const inBoth = (say: (language: Language) => string): Phrase => ({
  en: say('en'),
  ja: say('ja'),
});

/** As it is written within a sentence. */
export const hazardName = (hazard: Hazard) =>
  inBoth((to) => HAZARD_NAMES[hazard][to].toLowerCase());

const listed = (items: Phrase[]) =>
  inBoth((to) => items.map((item) => item[to]).join(to === 'ja' ? '、' : ', '));

export const hazardsText = (hazards: Hazard[]) =>
  listed(hazards.map((hazard) => HAZARD_NAMES[hazard]));

/** A heading and a list for each kind of answer that it has. `named`: hazards it should tell about. */
export function designationsOf(shelter: Shelter, named: Hazard[] = []) {
  const { hazards, notFor, conditional = {} } = shelter;
  const unsaid = named.filter((hazard) => fitFor(shelter, hazard) === 'unknown');
  const conditions = Object.entries(conditional).map(([hazard, remark]) => {
    const { en, ja } = HAZARD_NAMES[hazard as Hazard];

    return { en: `${en} “${remark}”`, ja: `${ja}「${remark}」` };
  });

  return [
    { heading: { en: 'Designated for', ja: '対象の災害' }, text: hazardsText(hazards) },
    { heading: { en: 'On a condition', ja: '条件付き' }, text: listed(conditions) },
    { heading: { en: 'Not for', ja: '対象外' }, text: hazardsText(notFor) },
    { heading: { en: 'Not stated', ja: '対象か不明' }, text: hazardsText(unsaid) },
  ].filter(({ text }) => text.en);
}

/** Why its status is unknown, if it is. */
export function doubtOf({ status, statusText, lastStatus }: Shelter): Phrase | undefined {
  if (status !== 'unknown') return undefined;

  if (lastStatus) {
    const { en, ja } = STATUS_NAMES[lastStatus];

    return {
      en: `The data could not be updated. It last said “${en}”.`,
      ja: `データを更新できていません。更新が止まる前は「${ja}」でした。`,
    };
  }

  return statusText
    ? { en: `The data says “${statusText}”.`, ja: `データの記載は「${statusText}」です。` }
    : {
        en: 'The data does not say whether it is open now.',
        ja: '現在開設されているかは、このデータでは分かりません。',
      };
}
