const en = {
  editor: 'Project text (.kasc)',
  apply: 'Apply',
  applyHint: 'Apply (Ctrl+Enter)',
  applying: 'Applying…',
  applied: 'Applied. Download the file and put it on your site to keep it.',
  revert: 'Discard the edits',
  restore: 'Bring back earlier edits',
  download: 'Download',
  unapplied: 'Not applied yet.',
  overtaken: 'The project has changed since you began to edit. Applying replaces those changes.',
  unreadable: (file: string, reason: string) => `Could not open ${file}. ${reason}`,
  goToLine: (line: number) => `Go to line ${line}`,
  noProblems: 'No problems found.',
  more: (count: number) => `${count} more`,
  error: 'Error',
  warning: 'Warning',
};

const ja: typeof en = {
  editor: 'プロジェクトの内容（.kasc）',
  apply: '適用',
  applyHint: '適用（Ctrl+Enter）',
  applying: '適用しています…',
  applied: '適用しました。公開するには、ダウンロードしたファイルをサイトに置いてください。',
  revert: '編集を破棄',
  restore: '以前の編集を復元',
  download: 'ダウンロード',
  unapplied: 'まだ適用していません。',
  overtaken: '編集を始めた後にプロジェクトが変更されました。適用すると、その変更は上書きされます。',
  unreadable: (file, reason) => `「${file}」を開けません。${reason}`,
  goToLine: (line) => `${line} 行目へ移動`,
  noProblems: '問題は見つかりませんでした。',
  more: (count) => `ほか ${count} 件`,
  error: 'エラー',
  warning: '警告',
};

export const INSPECTOR_STRINGS = { en, ja };
