import { KasugaiError } from '../../errors.ts';
import type { Format } from '../../formats.ts';
import type { Phrase } from '../../language.ts';

export const HEAD_BYTES = 2048;
/** Byte order marks, and the zero bytes of UTF-16, read as Latin-1. */
const ENCODING_MARKS = /^(ï»¿|ÿþ|þÿ)|\0/g;
const XML_PROLOGUE = String.raw`^\s*(?:<\?[^>]*>\s*|<!--(?:[^-]|-(?!->))*-->\s*)*`;

const DIRECT_LINK = {
  en: 'Use the link that downloads the file itself.',
  ja: 'ファイルを直接ダウンロードできる URL を指定してください。',
};

/** What people and servers supply in place of a data file, by how it begins. */
const MISTAKES: [RegExp, Phrase][] = [
  [
    new RegExp(
      `${XML_PROLOGUE}<(!doctype html|html|head|body|meta|title|script|h1|div|br|p)(?![a-z])`,
      'i',
    ),
    {
      en: `This is a web page (HTML), not data. ${DIRECT_LINK.en}`,
      ja: `データではなく Web ページ（HTML）です。${DIRECT_LINK.ja}`,
    },
  ],
  [
    new RegExp(`${XML_PROLOGUE}<(\\w+:)?(Error|(Service)?ExceptionReport)[\\s>]`),
    {
      en: `This is a server's error message (XML), not data. ${DIRECT_LINK.en}`,
      ja: `データではなくサーバーのエラー応答（XML）です。${DIRECT_LINK.ja}`,
    },
  ],
  [
    /^version https:\/\/git-lfs/,
    {
      en: `This is a Git LFS pointer, not the file. ${DIRECT_LINK.en}`,
      ja: `データ本体ではなく Git LFS のポインターです。${DIRECT_LINK.ja}`,
    },
  ],
  [
    /^ÐÏ\p{Cc}à/u,
    {
      en: 'This is an Excel workbook in the old .xls format, or one with a password. Save it as .xlsx without a password, or as CSV.',
      ja: '旧形式（.xls）またはパスワード付きの Excel ブックです。パスワードなしの .xlsx か CSV で保存し直してください。',
    },
  ],
  [
    /^%PDF-/,
    {
      en: 'This is a PDF document, not data. Use the CSV or the map data that it was made from.',
      ja: 'データではなく PDF 文書です。元になった CSV や地図データを指定してください。',
    },
  ],
];

/** How the files of a format begin, the formats that such a file can be, and its name. */
const SIGNATURES: [RegExp, Format[], string][] = [
  [/^PK\p{Cc}{2}/u, ['shp', 'xlsx', 'kml'], 'ZIP'],
  [/^PAR1/, ['geoparquet'], 'Parquet'],
  [/^fgb\p{Cc}fgb/u, ['flatgeobuf'], 'FlatGeobuf'],
  [/^SQLite format 3/, ['gpkg'], 'GeoPackage'],
  [new RegExp(`${XML_PROLOGUE}<(\\w+:)?kml[\\s>]`), ['kml'], 'KML'],
  [new RegExp(`${XML_PROLOGUE}<(\\w+:)?gpx[\\s>]`), ['gpx'], 'GPX'],
  [/^\s*(\[\s*)?\{\s*"/, ['geojson', 'geojsonl', 'topojson'], 'JSON'],
];

/** Throws if a file, or its start, is plainly something other than the format that is expected. */
export function refuseWrongFile(bytes: Uint8Array, expected: Format): void {
  const head = String.fromCharCode(...bytes.subarray(0, HEAD_BYTES)).replace(ENCODING_MARKS, '');
  if (bytes.length <= HEAD_BYTES && head.trim() === '') {
    throw new KasugaiError('invalidData', { en: 'The file is empty.', ja: 'ファイルが空です。' });
  }

  const mistake = MISTAKES.find(([pattern]) => pattern.test(head));
  if (mistake) throw new KasugaiError('invalidData', mistake[1]);

  const [, formats, name] = SIGNATURES.find(([pattern]) => pattern.test(head)) ?? [];
  if (!formats || formats.includes(expected)) return;

  const options = formats.map((format) => `format=${format}`);

  throw new KasugaiError('invalidData', {
    en: `This is a ${name} file, which is not what the layer expects. Give the layer ${options.join(' or ')}.`,
    ja: `レイヤーの種類と異なる ${name} 形式のファイルです。${options.join(' または ')} を指定してください。`,
  });
}
