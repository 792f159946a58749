import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';

/** What people and servers supply in place of a text data file, by how it begins. */
const MISTAKES: [RegExp, Phrase][] = [
  [/^\s*$/, { en: 'The file is empty.', ja: 'ファイルが空です。' }],
  [
    /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta|title|script|h1|div|br|p)(?![a-z])/i,
    {
      en: 'This is a web page (HTML), not data. Use the link that downloads the file itself.',
      ja: 'データではなく Web ページ（HTML）です。ファイルを直接ダウンロードできる URL を指定してください。',
    },
  ],
  [
    /^PK\p{Cc}/u,
    {
      en: 'This is a ZIP archive or an Excel workbook. Unpack it, or save it as CSV.',
      ja: 'ZIP ファイルまたは Excel ブックです。展開するか、CSV 形式で保存してください。',
    },
  ],
  [
    /^version https:\/\/git-lfs/,
    {
      en: 'This is a Git LFS pointer, not the file. Use the link that downloads the file itself.',
      ja: 'データ本体ではなく Git LFS のポインターです。ファイルを直接ダウンロードできる URL を指定してください。',
    },
  ],
];

/** Throws if the text is plainly some other kind of file. */
export function refuseWrongFile(text: string): void {
  const mistake = MISTAKES.find(([pattern]) => pattern.test(text));

  if (mistake) throw new KasugaiError('invalidData', mistake[1]);
}
