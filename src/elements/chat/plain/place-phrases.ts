/** What the chat says about a place and its hazards when no model is involved. */
import type { Phrase } from '../../../language.ts';
import { hazardName } from '../../../shelter-text.ts';
import type { Topic } from './question.ts';

const NAMES = {
  any: { en: 'a hazard', ja: '災害' },
  riverFlood: { en: 'river flood', ja: '洪水' },
  flood: { en: 'flood', ja: '浸水' },
};

const nameOf = (topic: Topic): Phrase =>
  topic === 'any' || topic === 'riverFlood' || topic === 'flood' ? NAMES[topic] : hazardName(topic);

/** Without a name, the centre of the view. */
export const originOf = (name?: string) => ({
  en: name ?? 'the centre of the map',
  ja: name ? `「${name}」` : '地図の中心',
});

export const PLACE_PHRASES = {
  askAddress: (example: string) => ({
    en: `The chat does not know where that is. Ask with an address or the name of a facility, as in “${example}”. Or press the pin button beside the map’s search box, and tap the spot.`,
    ja: `このチャットでは、ご自宅や現在地の場所は分かりません。「${example}」のように、住所か施設名を入れて質問してください。地図の検索欄の横にあるピンのボタンを押し、その場所をタップして調べることもできます。`,
  }),
  sample: { en: '<address>', ja: '〇〇市〇〇町1-2-3' },
  instead: { en: 'Or ask about:', ja: '表示中の場所で調べる：' },
  center: { en: 'The centre of the map', ja: '地図の中心' },
  whichPlace: (words: string) => ({
    en: `“${words}” does not name one exact place. Choose one, or ask again with its full name or address.`,
    ja: `「${words}」では場所を特定できません。候補から選ぶか、正式な名称や住所でもう一度質問してください。`,
  }),
  candidates: { en: 'Places that it may mean:', ja: '場所の候補：' },
  representative: { en: 'One point that stands for this address', ja: 'この住所の代表地点' },
  noHazardMap: (topic: Topic) => ({
    en: `No layer of this map is named for ${nameOf(topic).en}, so it cannot tell.`,
    ja: `この地図には${nameOf(topic).ja}の区域を示すレイヤーが見当たらないため、判断できません。`,
  }),
  otherFloods: { en: 'The map tells of other flooding:', ja: 'ほかの浸水の情報は調べられます：' },
  whatIsAt: (place?: string) => ({
    en: `This is what the data says at ${originOf(place).en}.`,
    ja: `${originOf(place).ja}の地点について、データの内容は次のとおりです。`,
  }),
  noVerdict: (place?: string) => ({
    en: `The map cannot tell whether a place is safe. This is what its hazard layers say at ${originOf(place).en}; other hazards were not checked.`,
    ja: `安全かどうかは、この地図では判断できません。${originOf(place).ja}の地点について、災害に関するレイヤーの内容は次のとおりです。ここにない災害は確認していません。`,
  }),
  nothingAt: (place?: string) => ({
    en: `No layer has anything to say at ${originOf(place).en}.`,
    ja: `${originOf(place).ja}の地点に該当するデータはありません。`,
  }),
  /** Words that `readQuestion` reads back as this very question. */
  hereQuestion(at: string | undefined, topic?: Topic): Phrase {
    const [en, ja] = [at ?? 'this place', at ?? 'ここ'];
    if (!topic) return { en: `What is at ${en}?`, ja: `${ja}には何がある？` };
    if (topic === 'any') return { en: `Is ${en} safe?`, ja: `${ja}は安全？` };

    const name = nameOf(topic);

    return {
      en: `Is ${en} in the ${name.en} area?`,
      ja: topic === 'flood' ? `${ja}は浸水する？` : `${ja}は${name.ja}の危険がある？`,
    };
  },
};
