/** What the colours of hazard tiles stand for. `docs/hazard-maps.md` says what these were checked against. */
import type { Phrase } from '../language.ts';
import { toColor, type OptionReader } from './option-reader.ts';

export interface TileClass {
  /** As `#rrggbb`. */
  color: string;
  /** Another colour that has been published for it. */
  variant?: string;
  label: Phrase;
}

/** The national sets end at this zoom. */
export const NATIONAL_MAX_ZOOM = 17;

function depth(color: string, from: number, to?: number): TileClass {
  const en = from ? (to ? `${from}–${to} m` : `${from} m or more`) : `under ${to} m`;
  const ja = [from && `${from} m 以上`, to && `${to} m 未満`].filter(Boolean).join(' ');

  return { color, label: { en: `Water depth ${en}`, ja: `浸水深 ${ja}` } };
}

/**
 * One tile set mixes maps in six classes with maps in eight, which use `#f7f5a9` for 0.3–0.5 m and
 * `#ffd8c0` for 1–3 m. A pixel does not tell which it is from, so those two have the wider range.
 */
const DEPTHS = [
  { ...depth('#dc7adc', 20), variant: '#dc7abc' },
  depth('#f285c9', 10, 20),
  depth('#ff9191', 5, 10),
  depth('#ffb7b7', 3, 5),
  depth('#ffd8c0', 0.5, 3),
  depth('#f8e1a6', 0.5, 1),
  depth('#f7f5a9', 0, 0.5),
  depth('#ffffb3', 0, 0.3),
];

/** `colors`: of the special warning zone and the warning zone, each designated and then planned. */
function zones(en: string, ja: string, colors: string[]): TileClass[] {
  return colors.map((color, place) => {
    const [isSpecial, isPlanned] = [place < 2, place % 2 === 1];

    return {
      color,
      label: {
        en: `${en} ${isSpecial ? 'special ' : ''}warning zone${isPlanned ? ' (to be designated)' : ''}`,
        ja: `土砂災害${isSpecial ? '特別' : ''}警戒区域（${ja}${isPlanned ? '・指定予定' : ''}）`,
      },
    };
  });
}

/** By name, each with the folder that its national tile sets are served from. */
const SHIPPED = new Map<string, [folder: RegExp, classes: TileClass[]]>([
  ['flood', [/\/01_flood_(l2_shinsuishin|l1_shinsuishin_newlegend)(_kuni|_pref)?_data\//, DEPTHS]],
  ['storm-surge', [/\/03_hightide_l2_shinsuishin(_pref)?_data\//, DEPTHS]],
  ['tsunami', [/\/04_tsunami_newlegend(_pref)?_data\//, DEPTHS]],
  [
    'debris-flow',
    [
      /\/05_dosekiryukeikaikuiki(_data)?\//,
      zones('Debris flow', '土石流', ['#a50021', '#b7334d', '#e6c832', '#ebd35b']),
    ],
  ],
  [
    'steep-slope',
    [
      /\/05_kyukeishakeikaikuiki(_data)?\//,
      zones('Steep slope', '急傾斜地の崩壊', ['#fa2800', '#fb5333', '#fae600', '#fbeb33']),
    ],
  ],
  [
    'landslide',
    [
      /\/05_jisuberikeikaikuiki(_data)?\//,
      zones('Landslide', '地すべり', ['#b40028', '#c33353', '#ff9900', '#ffad33']),
    ],
  ],
]);

const EXPECTED = {
  en: `${[...SHIPPED.keys()].join(', ')}, off, or different colours with labels, such as "#f7f5a9 Shallow, #ff9191 Deep"`,
  ja: `${[...SHIPPED.keys()].join('、')}、off か、「#f7f5a9 浅い, #ff9191 深い」のような重複のない色と名前`,
};

/** The legend of a national tile set, or of a copy that keeps its folder's name. */
export function nationalLegend(url: string): TileClass[] | undefined {
  return [...SHIPPED.values()].find(([folder]) => folder.test(url))?.[1];
}

function writtenOut(text: string): TileClass[] | undefined {
  const items = text.split(/[,，、;]\s*(?=#)/);
  const classes = items.flatMap((item) => {
    const [, hex, label] = /^(#[\da-f]{6}|#[\da-f]{3})[\s:：=]+([^\s:：=].*)/i.exec(item) ?? [];

    return hex && label
      ? { color: toColor(hex)!, label: { en: label.trim(), ja: label.trim() } }
      : [];
  });
  // A colour inside a label is a class whose comma was forgotten.
  const colorCount = text.match(/#[\da-f]{6}\b/gi)?.length ?? 0;
  const distinct = new Set(classes.map(({ color }) => color)).size;

  return distinct === items.length && colorCount <= distinct ? classes : undefined;
}

/** A line's `legend=`. False if it is `off`: the tiles are a picture, and say nothing of a place. */
export function legendOf(read: OptionReader): TileClass[] | false | undefined {
  return read.read(['legend'], EXPECTED, (text) => {
    const name = text.toLowerCase().replace(/[\s_]/g, '-');

    return name === 'off' ? false : (SHIPPED.get(name)?.[1] ?? writtenOut(text));
  });
}
