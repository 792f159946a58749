const en = {
  search: 'Search this table',
  searchHint: 'Search',
  rows: (count: number) => (count === 1 ? '1 row' : `${count.toLocaleString('en')} rows`),
  number: 'Number',
  unnamed: 'Unnamed field',
  line: 'Line',
  reason: 'Reason',
  unplaced: 'Not on the map',
  unplacedOnly: (count: number) => `Not on the map (${count.toLocaleString('en')})`,
  unplacedAt: (line: number, reason: string) => `Line ${line}: ${reason}`,
  noRows: 'This layer has no rows.',
  noMatch: 'No row matches.',
};

const ja: typeof en = {
  search: '表の中を検索',
  searchHint: '表を検索',
  rows: (count) => `${count.toLocaleString('ja')} 件`,
  number: '番号',
  unnamed: '名前のない項目',
  line: '行',
  reason: '理由',
  unplaced: '地図に表示できません',
  unplacedOnly: (count) => `地図にない行（${count.toLocaleString('ja')} 件）`,
  unplacedAt: (line, reason) => `${line} 行目：${reason}`,
  noRows: 'このレイヤーにデータはありません。',
  noMatch: '条件に合うデータはありません。',
};

export type TableStrings = typeof en;

export const TABLE_STRINGS = { en, ja };
