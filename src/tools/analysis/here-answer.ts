/** What one layer says at a point: to the model, and in a sentence for people. */
import { distanceText } from '../../distance-text.ts';
import type { Problem } from '../../errors.ts';
import type { Finding } from '../../evidence.ts';
import type { Phrase } from '../../language.ts';

export const STATUSES = ['inside', 'unreadable', 'outside', 'noData'] as const;

export interface Answer {
  status: (typeof STATUSES)[number];
  /** For the model. */
  meaning: string;
  details?: object;
  text: Phrase;
  tone: Finding['tone'];
  /** It is stated only if the layer was asked about by name. */
  isMinor?: boolean;
  /** The `Last-Modified` of a tile. */
  modified?: string;
}

/** An address is geocoded only to about this, so a zone that is this near may be the place's own. */
export const CLOSE_METERS = 50;

export function sentences(...parts: (Phrase | false | undefined)[]): Phrase {
  const said = parts.filter((part) => !!part);

  return { en: said.map(({ en }) => en).join(' '), ja: said.map(({ ja }) => ja).join('') };
}

export function remarked(answer: Answer, remark: Phrase): Answer {
  return {
    ...answer,
    meaning: `${answer.meaning} ${remark.en}`,
    text: sentences(answer.text, remark),
  };
}

/** Adds what weakens an answer. A place is then no longer plainly outside. */
export function doubted(answer: Answer, doubt: Phrase | false | undefined): Answer {
  if (!doubt) return answer;

  const isPlainlyOutside = answer.status === 'outside' && answer.tone === 'plain';

  return { ...remarked(answer, doubt), tone: isPlainlyOutside ? 'unknown' : answer.tone };
}

export function inside(what: Phrase | undefined, isHazard: boolean, details: object): Answer {
  return {
    status: 'inside',
    meaning: 'This exact point is in an area of the layer. Ground a few metres away may differ.',
    details,
    text: what
      ? { en: `Inside: ${what.en}.`, ja: `区域内です（${what.ja}）。` }
      : { en: 'Inside a mapped area.', ja: '区域内です。' },
    tone: isHazard ? 'alert' : 'plain',
  };
}

export function outside(
  nearest: { meters: number; what?: Phrase } | undefined,
  isHazard: boolean,
  details: object,
): Answer {
  const isClose = isHazard && !!nearest && nearest.meters <= CLOSE_METERS;
  const length = nearest && distanceText(Math.max(1, nearest.meters));
  const what = nearest && nearest.meters <= CLOSE_METERS ? nearest.what : undefined;

  return {
    status: 'outside',
    meaning: [
      'The point is in no area of this layer. That does not rule out danger.',
      isClose ? ' One is so near that an address may in fact be in it: say so.' : '',
    ].join(''),
    details,
    text: sentences(
      { en: 'Outside the mapped areas.', ja: '区域外です。' },
      nearest && {
        en: `One is ${isClose ? 'only' : 'about'} ${length} away${what ? ` (${what.en})` : ''}.`,
        ja: `${isClose ? 'ただし、' : ''}約 ${length} 先に区域があります${what ? `（${what.ja}）` : ''}。`,
      },
      isHazard && {
        en: 'This does not rule out danger.',
        ja: '危険がないという意味ではありません。',
      },
    ),
    tone: isClose ? 'alert' : 'plain',
  };
}

export function noData(why: Phrase): Answer {
  return {
    status: 'noData',
    meaning: `No data here, so inside or outside is unknown. Do not say outside. ${why.en}`,
    text: sentences({ en: 'No data here.', ja: 'この地点のデータはありません。' }, why),
    tone: 'unknown',
  };
}

export function unreadable(why: Phrase, details?: object): Answer {
  return {
    status: 'unreadable',
    meaning: `Could not be read, so inside or outside is unknown. Do not say outside. ${why.en}`,
    details,
    text: sentences({ en: 'Could not be read.', ja: '読み取れませんでした。' }, why),
    tone: 'unknown',
  };
}

/** A URL or a word on CORS helps the model and the map's author, and no resident. */
export function failed(problem: Problem): Answer {
  const answer = unreadable(problem);
  if (problem.code !== 'network' && !/https?:\/\//.test(problem.en)) return answer;

  const status = /HTTP \d+/.exec(problem.en)?.[0];
  const { text } = unreadable({
    en: `The data did not arrive${status ? ` (${status})` : ''}.`,
    ja: `データを取得できません${status ? `（${status}）` : ''}。`,
  });

  return { ...answer, text };
}
