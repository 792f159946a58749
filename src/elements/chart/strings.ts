import type { Language } from '../../language.ts';

const en = {
  bar: 'Bar chart',
  line: 'Line chart',
  histogram: 'Histogram',
  seeTable: 'The figures are in the table that follows.',
  table: 'Data table',
  empty: 'There is nothing to plot.',
  blank: '(blank)',
  noValue: 'no value',
  count: 'Count',
  hint: 'Select a bar to see it on the map.',
  finding: 'Finding it on the map…',
  scrolls: (count: number) => `Scroll to see all ${count}.`,
  separator: ', ',
  named: (name: string, text: string) => `${name}: ${text}`,
  range: (from: string, to: string, closed = false) => `${from} to ${closed ? '' : 'under '}${to}`,
};

const ja: typeof en = {
  bar: '棒グラフ',
  line: '折れ線グラフ',
  histogram: 'ヒストグラム',
  seeTable: '数値はこの後の表にあります。',
  table: 'データの表',
  empty: 'グラフにするデータがありません。',
  blank: '（空欄）',
  noValue: '値なし',
  count: '件数',
  hint: '棒を選ぶと、地図で場所を確認できます。',
  finding: '地図で探しています…',
  scrolls: (count) => `全 ${count} 件（スクロールで続きを表示）`,
  separator: '、',
  named: (name, text) => `${name}：${text}`,
  range: (from, to, closed) => `${from} 以上 ${to} ${closed ? '以下' : '未満'}`,
};

export const STRINGS: Record<Language, typeof en> = { en, ja };
