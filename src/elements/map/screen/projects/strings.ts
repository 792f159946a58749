const en = {
  maps: 'Maps',
  opening: 'Opening…',
  changes: 'Your changes',
  reset: "Reset to the site's version",
  wasReset: 'The map is as the site published it.',
  undo: 'Undo',
  unchanged: 'You have not changed this map.',
  kept: {
    visitor:
      "Colours, added layers and the basemap are saved in this browser. What could hide the site's information, such as a filter, lasts until you leave.",
    author: 'Your changes are saved in this browser. Others see them once you publish the file.',
    kiosk: 'Changes last until the page is closed.',
  },
  resetKeeps: 'A reset keeps your routes and drawings.',
  restored: 'Showing the changes that you made before.',
  lost: 'Some earlier changes no longer apply.',
  details: 'Details',
  reasons: {
    superseded: 'Replaced by changes on the site',
    unasked: 'Not loaded: you allowed their site only once',
  },
  discard: 'Clear this list',
  unreadable: 'Some saved changes could not be read, and were dropped.',
  unsaved: 'This browser is not letting the map save, so your changes last until you leave.',
  listFailed: 'There is a problem with the list of maps, so this may not be the one you asked for.',
  edits: { show: 'shown', hide: 'hidden', remove: 'removed', move: 'moved', basemap: 'basemap' },
};

const ja: typeof en = {
  maps: '地図',
  opening: '開いています…',
  changes: '加えた変更',
  reset: 'サイトの設定に戻す',
  wasReset: 'サイトの設定に戻しました。',
  undo: '元に戻す',
  unchanged: 'この地図は変更していません。',
  kept: {
    visitor:
      '色、追加したレイヤー、背景地図は、このブラウザーに保存されます。絞り込みや非表示など、サイトの情報が見えなくなる変更は保存されません。',
    author:
      '変更はこのブラウザーに保存されます。ほかの人に見せるには、ファイルを公開してください。',
    kiosk: '変更は、ページを閉じると消えます。',
  },
  resetKeeps: 'サイトの設定に戻しても、ルートと作図は残ります。',
  restored: '前回までの変更を反映して表示しています。',
  lost: '以前の変更の一部は反映されていません。',
  details: '詳細',
  reasons: {
    superseded: 'サイトの更新が優先された変更',
    unasked: '接続の許可が 1 回限りのため、読み込まなかったもの',
  },
  discard: 'この一覧を消去',
  unreadable: '保存されていた変更の一部を読み込めなかったため、破棄しました。',
  unsaved: 'このブラウザーでは保存できないため、変更はページを閉じると消えます。',
  listFailed: '地図の一覧に問題があるため、指定と異なる地図を表示している可能性があります。',
  edits: { show: '表示', hide: '非表示', remove: '削除', move: '順序の変更', basemap: '背景地図' },
};

export const PROJECT_STRINGS = { en, ja };
