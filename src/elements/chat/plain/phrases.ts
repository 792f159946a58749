/** What the chat says when no model is involved. */
import type { Phrase } from '../../../language.ts';
import { hazardName } from '../../../shelter-text.ts';
import type { Hazard } from '../../../shelter.ts';

const METERS_PER_KILOMETER = 1000;
const FULL_CIRCLE = 360;
const COMPASS = {
  en: ['north', 'northeast', 'east', 'southeast', 'south', 'southwest', 'west', 'northwest'],
  ja: ['北', '北東', '東', '南東', '南', '南西', '西', '北西'],
};

export function distanceText(meters: number): string {
  const rounded = Math.round(meters);

  return rounded < METERS_PER_KILOMETER
    ? `${rounded} m`
    : `${(meters / METERS_PER_KILOMETER).toFixed(1)} km`;
}

interface Nearest {
  title: string;
  layer: string;
  /** Absent for the centre of the view. */
  from?: string;
  hazard?: Hazard;
  distanceMeters: number;
  bearingDegrees: number;
}

const originOf = (name?: string) => ({
  en: name ?? 'the centre of the map',
  ja: name ? `「${name}」` : '地図の中心',
});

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
  noHazardMap: (hazard: Hazard) => ({
    en: `No layer of this map is named for ${hazardName(hazard).en}, so it cannot tell.`,
    ja: `この地図には${hazardName(hazard).ja}の区域を示すレイヤーが見当たらないため、判断できません。`,
  }),
  whatIsAt: (place?: string) => ({
    en: `This is what the data says at ${originOf(place).en}.`,
    ja: `${originOf(place).ja}の地点について、データの内容は次のとおりです。`,
  }),
  nothingAt: (place?: string) => ({
    en: `No layer has anything to say at ${originOf(place).en}.`,
    ja: `${originOf(place).ja}の地点に該当するデータはありません。`,
  }),
  nearest({ title, layer, hazard, from, distanceMeters, bearingDegrees }: Nearest): Phrase {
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
        en: `In ${among.en}, ${title} is right at ${origin.en}.`,
        ja: `${origin.ja}の位置に、${among.ja}の「${title}」があります。`,
      };
    }

    return {
      en: `In ${among.en}, the nearest to ${origin.en} is ${title}: ${distance} to the ${COMPASS.en[point]}, in a straight line.`,
      ja: `${origin.ja}から最も近い${name ? '、' : ''}${among.ja}は「${title}」です。${COMPASS.ja[point]}へ直線距離で ${distance} です。`,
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
