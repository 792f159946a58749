/** What the chat says when no model is involved. */
import { distanceText } from '../../../distance-text.ts';
import type { Phrase } from '../../../language.ts';
import { designationsOf, hazardName } from '../../../shelter-text.ts';
import { STATUS_NAMES, type Hazard, type Shelter } from '../../../shelter.ts';
import { originOf } from './place-phrases.ts';

const FULL_CIRCLE = 360;
const COMPASS = {
  en: ['north', 'northeast', 'east', 'southeast', 'south', 'southwest', 'west', 'northwest'],
  ja: ['北', '北東', '東', '南東', '南', '南西', '西', '北西'],
};

interface Nearest extends Partial<Pick<Shelter, 'status' | 'conditional'>> {
  title: string;
  layer: string;
  /** Absent for the centre of the view. */
  from?: string;
  hazard?: Hazard;
  /** The question was about open ones, so a status that is unknown must be said too. */
  wantsOpen: boolean;
  distanceMeters: number;
  bearingDegrees: number;
}

/** What people must hear in the same breath as a shelter's name: its conditions, and its status. */
function termsOf({ conditional = {}, status, hazard, wantsOpen }: Nearest): Phrase {
  const asked = Object.entries(conditional).filter(([one]) => !hazard || one === hazard);
  const conditions = designationsOf({
    status: 'unknown',
    hazards: [],
    notFor: [],
    conditional: Object.fromEntries(asked),
  }).map(({ heading, text }) => ({
    en: `${heading.en.toLowerCase()}: ${text.en}`,
    ja: `${heading.ja}：${text.ja}`,
  }));
  const state = STATUS_NAMES[status ?? 'unknown'];
  const isTold = state !== STATUS_NAMES.unknown || wantsOpen;
  const terms = [...conditions, ...(isTold ? [{ ...state, en: state.en.toLowerCase() }] : [])];
  if (terms.length === 0) return { en: '', ja: '' };

  return {
    en: ` (${terms.map(({ en }) => en).join('; ')})`,
    ja: `（${terms.map(({ ja }) => ja).join('、')}）`,
  };
}

export const PHRASES = {
  nothingFound: (words: string) => ({
    en: `Nothing matches “${words}”. Try the name of a layer, a facility or a place, or type /help.`,
    ja: `「${words}」は見つかりませんでした。レイヤー名、施設名、地名で検索してください。/help で使い方を表示します。`,
  }),
  searchFailed: (words: string, cause: Phrase) => ({
    en: `“${words}” was not found, but part of the search failed. ${cause.en}`,
    ja: `「${words}」は見つかりませんでした。ただし、一部の検索に失敗しています。${cause.ja}`,
  }),
  found: (title: string, detail: string) => ({
    en: detail ? `Found ${title} (${detail}).` : `Found ${title}.`,
    ja: detail ? `「${title}」（${detail}）が見つかりました。` : `「${title}」が見つかりました。`,
  }),
  otherMatches: { en: 'Other matches:', ja: 'ほかの候補：' },
  nextNearest: { en: 'Next nearest:', ja: '次に近い場所：' },
  otherLayers: { en: 'Other layers that match:', ja: 'ほかのレイヤーで探す：' },
  whichLayer: (words: string) => ({
    en: `No layer is named “${words}”. Choose the layer to look in.`,
    ja: `「${words}」という名前のレイヤーはありません。探すレイヤーを選んでください。`,
  }),
  noFeatures: (layer: string) => ({
    en: `${layer} has nothing to measure to.`,
    ja: `「${layer}」には対象のデータがありません。`,
  }),
  noneFor: (layer: string, hazard: Hazard) => ({
    en: `The data in ${layer} shows no place for ${hazardName(hazard).en}.`,
    ja: `「${layer}」のデータでは、${hazardName(hazard).ja}のときに使える場所を確認できません。`,
  }),
  noneOpen: {
    en: 'The data shows none that takes people now. For reference:',
    ja: 'データ上、いま受け入れている場所はありません。以下は参考情報です。',
  },
  whateverHazard: { en: 'Look without regard to the hazard:', ja: '災害の種類を問わずに探す：' },
  notYourPlace: {
    en: 'The centre of the map may not be where you are. Add an address to measure from there.',
    ja: '地図の中心は現在地とは限りません。「〇〇から」と住所を添えると、そこから調べます。',
  },
  noOrder: {
    en: 'This is the nearest in the data, not an instruction to evacuate. Those come from the local authority.',
    ja: 'データ上の最寄りを示すもので、避難の指示ではありません。避難情報は自治体の発表で確認できます。',
  },
  nearest(found: Nearest): Phrase {
    const { title, layer, hazard, from, distanceMeters, bearingDegrees } = found;
    const terms = termsOf(found);
    const distance = distanceText(distanceMeters);
    const count = COMPASS.en.length;
    const point = Math.round(((bearingDegrees + FULL_CIRCLE) / FULL_CIRCLE) * count) % count;
    const origin = originOf(from);
    const name = hazard && hazardName(hazard);
    const among = {
      en: name ? `${layer} for ${name.en}` : layer,
      ja: name ? `${name.ja}に対応する「${layer}」` : `「${layer}」`,
    };

    if (Math.round(distanceMeters) === 0) {
      return {
        en: `In ${among.en}, ${title} is right at ${origin.en}${terms.en}.`,
        ja: `${origin.ja}の位置に、${among.ja}の「${title}」${terms.ja}があります。`,
      };
    }

    return {
      en: `In ${among.en}, the nearest to ${origin.en} is ${title}: ${distance} to the ${COMPASS.en[point]}, in a straight line${terms.en}.`,
      ja: `${origin.ja}から最も近い${name ? '、' : ''}${among.ja}は「${title}」${terms.ja}です。${COMPASS.ja[point]}へ直線距離で ${distance} です。`,
    };
  },
  /** Words that `readQuestion` reads back as this very question. */
  nearestQuestion: (layer: string, from?: string, hazard?: Hazard) => ({
    en: `nearest ${layer}${from ? ` to ${from}` : ''}${hazard ? ` for ${hazardName(hazard).en}` : ''}`,
    ja: `${hazard ? `${hazardName(hazard).ja}のとき、` : ''}${from ? `${from}から一番近い` : '最寄りの'}${layer}`,
  }),
  noLayers: { en: 'This map has no layers.', ja: 'この地図にはレイヤーがありません。' },
  noBasemaps: { en: 'This map has no basemaps.', ja: 'この地図には背景地図がありません。' },
  camera: (
    latitude: string,
    longitude: string,
    height: number,
    heading: number,
    pitch: number,
  ) => ({
    en: `Latitude ${latitude}, longitude ${longitude}, height ${height} m, heading ${heading}°, pitch ${pitch}°`,
    ja: `緯度 ${latitude}、経度 ${longitude}、高さ ${height} m、方位 ${heading}°、傾き ${pitch}°`,
  }),
  unknownCommand: (name: string) => ({
    en: `There is no command /${name}. Type /help for the list.`,
    ja: `/${name} というコマンドはありません。/help で一覧を表示します。`,
  }),
  usage: ({ en, ja }: Phrase) => ({ en: `Write it like this: ${en}`, ja: `入力の形式：${ja}` }),
};

export const COMMAND_HELP = {
  search: {
    term: { en: '/search <words>', ja: '/search <キーワード>' },
    meaning: { en: 'Find a layer, a facility or a place', ja: 'レイヤー・施設・地名を検索' },
  },
  layers: {
    term: { en: '/layers', ja: '/layers' },
    meaning: { en: 'List the layers', ja: 'レイヤーの一覧' },
  },
  layer: {
    term: { en: '/layer on|off <name>', ja: '/layer on|off <名前>' },
    meaning: { en: 'Show or hide a layer', ja: 'レイヤーの表示・非表示' },
  },
  basemaps: {
    term: { en: '/basemaps', ja: '/basemaps' },
    meaning: { en: 'List the basemaps', ja: '背景地図の一覧' },
  },
  basemap: {
    term: { en: '/basemap <name>', ja: '/basemap <名前>' },
    meaning: { en: 'Switch the basemap', ja: '背景地図の切り替え' },
  },
  fly: {
    term: { en: '/fly <latitude> <longitude> [height]', ja: '/fly <緯度> <経度> [高さ]' },
    meaning: { en: 'Go to a position', ja: '指定した位置へ移動' },
  },
  camera: {
    term: { en: '/camera', ja: '/camera' },
    meaning: { en: 'Show where the camera is', ja: '現在の視点を表示' },
  },
  help: {
    term: { en: '/help', ja: '/help' },
    meaning: { en: 'Show this list', ja: 'この一覧を表示' },
  },
};
