import type { Language } from '../../../../language.ts';

const en = {
  sun: 'Sun and shadows',
  date: 'Date',
  time: 'Time',
  now: 'Now',
  clearTime: 'Clear',
  noTime: 'Choose a date or a time to see its sunlight and shadows.',
  night: 'The sun is below the horizon.',
  sunAt: (direction: string, elevation: number) =>
    `The sun is in the ${direction}, ${elevation}° above the horizon.`,
  directions: 'north north-east east south-east south south-west west north-west'.split(' '),

  clip: 'Cross-section',
  clipNote: 'Cuts the ground and buildings at the centre of the map.',
  clips: { ns: 'North–south', ew: 'East–west', h: 'Level', clear: 'No cut' },

  underground: 'Underground',
  transparency: 'Ground transparency',
  dive: 'Allow going underground',

  effects: 'Effects',
};

const ja: typeof en = {
  sun: '日差しと影',
  date: '日付',
  time: '時刻',
  now: '現在の日時',
  clearTime: '解除',
  noTime: '日付や時刻を選ぶと、そのときの日差しと影を表示します。',
  night: '太陽は沈んでいます。',
  sunAt: (direction, elevation) => `太陽は${direction}の空、高度 ${elevation}° にあります。`,
  directions: '北 北東 東 南東 南 南西 西 北西'.split(' '),

  clip: '断面',
  clipNote: '地図の中心で、地形と建物を切って表示します。',
  clips: { ns: '南北に切る', ew: '東西に切る', h: '水平に切る', clear: '切らない' },

  underground: '地下',
  transparency: '地表の透過率',
  dive: '地下への移動を許可する',

  effects: '表示効果',
};

export const SCENE_STRINGS: Record<Language, typeof en> = { en, ja };
