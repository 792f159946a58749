/** Finds hazards in column names, cells and questions. */
import { HAZARDS, type Hazard } from './shelter.ts';

/** The leftmost match wins, so 津波浸水 is a tsunami and no flood. */
const WORDS: Record<Hazard, string> = {
  flood:
    '洪水(?:浸水)?|風?水害|(?:外水|河川の?)?氾濫|浸水|大雨|豪雨|台風|flood(?:ing|s)?|typhoons?',
  inlandFlood: '内水(?:氾濫|はん濫|浸水)?|(?:inland|rain)[ _-]?flood(?:ing|s)?',
  landslide: '土砂(?:災害|崩れ)?|(?:崖|がけ)崩れ|土石流|地(?:滑|すべ)り|(?:land|mud)slides?',
  stormSurge: '高潮(?:浸水)?|storm[ _-]?surges?',
  // The Nankai Trough advisory is a warning, with shelters of its own.
  earthquake: '大?地震(?!火災|臨時)|震災|(?:earth)?quakes?',
  tsunami: '津波(?:浸水)?|tsunamis?',
  fire: '(?:大規模な?|地震)?火[事災]|(?:large[ _-]?)?fires?',
  volcano: '火山(?:現象)?|噴火|volcan(?:o|ic(?: activity)?)|eruptions?',
};

/** The source of a pattern for any of them. */
export const HAZARD_WORD = `(?<![a-z](?=[a-z]))(?:${Object.values(WORDS).join('|')})(?!(?<=[a-z])[a-z])`;

const ANY = new RegExp(HAZARD_WORD, 'gi');
const EACH = HAZARDS.map((hazard) => new RegExp(`^(?:${WORDS[hazard]})$`, 'i'));

/** The hazards that a text names, in its order. */
export function hazardsIn(text: string): Hazard[] {
  const words = text.normalize('NFKC').match(ANY) ?? [];

  return [...new Set(words.flatMap((word) => HAZARDS.filter((_, at) => EACH[at]!.test(word))))];
}
