/** What a search says of shelters: to the model, and in findings for people. */
import type { Nearest, NearestQuery, NearestRow } from '../data/contract.ts';
import { distanceText } from '../distance-text.ts';
import type { Phrase } from '../language.ts';
import type { Layer } from '../project/model.ts';
import { layersOf } from '../project/state.ts';
import { hazardName, hazardsText } from '../shelter-text.ts';
import {
  fitFor,
  hazardsOf,
  isTaking,
  STATUS_NAMES,
  type Hazard,
  type Shelter,
} from '../shelter.ts';
import { findingsOn, nameOf } from './shelter-finding.ts';
import type { ToolContext } from './tool.ts';

export { findingsOn, withFindings } from './shelter-finding.ts';

const MAX_PASSED_FINDINGS = 3;
/** An address and a shelter's own position seldom agree more closely. */
const SAME_PLACE_METERS = 5;

/** A shelter at the very point is not "1 m" away. */
const nearness = ({ distanceMeters }: NearestRow): Phrase => {
  const length = distanceText(distanceMeters);

  return distanceMeters < SAME_PLACE_METERS
    ? { en: 'At this very place', ja: 'この地点にあります' }
    : { en: `Nearer (${length})`, ja: `より近く（${length}）にあります` };
};

function whyPassedOver(shelter: Shelter, hazard?: Hazard): Phrase {
  const fit = hazard && fitFor(shelter, hazard);
  const { en, ja } = hazard ? hazardName(hazard) : STATUS_NAMES.unknown;

  if (fit === 'no') return { en: `not designated for ${en}`, ja: `${ja}の対象外です` };
  if (fit === 'unknown') return { en: `not known to be for ${en}`, ja: `${ja}の対象か不明です` };

  return shelter.status === 'full'
    ? { en: 'full', ja: '満員です' }
    : { en: 'closed', ja: '開設されていません' };
}

/** What holds for the answer as a whole. */
function noticeOf({ rows, shelters }: Nearest, { hazard, includeClosed }: NearestQuery) {
  const name = hazard && hazardName(hazard);
  const { hazards = [], counts = {} } = shelters ?? {};

  if (name && !hazards.includes(hazard)) {
    const told = hazardsText(hazards);

    return {
      cannotTell: true,
      en: `The data cannot tell which of these are for ${name.en}.${told.en && ` It covers: ${told.en}.`}`,
      ja: `${name.ja}のときに使えるかどうかは、このデータでは分かりません。${told.ja && `記載があるのは${told.ja}です。`}`,
    };
  }
  if (name && rows.length === 0) {
    return {
      en: `None of those searched is designated for ${name.en}.`,
      ja: `調べた中に、${name.ja}を対象とする場所はありません。`,
    };
  }
  if (rows.length === 0 || counts.open || counts.crowded || counts.unknown) return undefined;

  const state = counts.full
    ? { en: 'closed or full', ja: '未開設・閉鎖または満員です' }
    : { en: 'closed', ja: '開設されていません' };

  return {
    noneOpen: true,
    en: `Every match${name ? ` for ${name.en}` : ''} is ${state.en} now.${includeClosed ? '' : ' The nearest are given for reference only.'}`,
    ja: `${name ? `${name.ja}を対象とする場所` : '該当する場所'}は、現在すべて${state.ja}。${includeClosed ? '' : '参考として最寄りの場所を示します。'}`,
  };
}

function remedyFor(layer: Layer, hazard: Hazard, { store }: ToolContext): string {
  const others = layersOf(store.state)
    .filter((other) => other.id !== layer.id && hazardsOf(other).includes(hazard))
    .map(({ title }) => JSON.stringify(title));

  return others.length > 0
    ? `Try ${others.join(' or ')}.`
    : 'If one of its fields says so, use "where". Else leave out "hazard", and say that the data cannot tell.';
}

const brief = ({ index, title, distanceMeters, shelter }: NearestRow) => ({
  index,
  title,
  distanceMeters: Math.round(distanceMeters),
  status: shelter!.status,
});

/** Notes the findings, and gives what the result says before its rows. */
export function shelterAnswer(
  layer: Layer,
  query: NearestQuery,
  found: Nearest,
  context: ToolContext,
) {
  const { hazard } = query;
  const { passedOver = [], nearestOpen, counts, hazards = [] } = found.shelters ?? {};
  const { en, ja, ...flags } = { en: '', ja: '', ...noticeOf(found, query) };
  const cannotTell = hazard && !hazards.includes(hazard);
  const passed = passedOver.map((row) => ({ row, why: whyPassedOver(row.shelter!, hazard) }));
  const findings = found.rows.slice(0, 1).flatMap((row) => findingsOn(row));

  if (en)
    findings.unshift({
      subject: layer.title,
      text: { en, ja },
      tone: cannotTell ? 'unknown' : 'alert',
    });
  if (nearestOpen) {
    const length = distanceText(nearestOpen.distanceMeters);
    const text = {
      en: `The nearest that is known to be open (${length}).`,
      ja: `開設中と確認できる中で最も近い場所です（${length}）。`,
    };

    findings.push({ subject: nameOf(nearestOpen), text, tone: 'plain' });
  }
  // People who know of a shelter for the hazard must hear that it is closed.
  const told = passed
    .toSorted((a, b) => +isTaking(a.row.shelter!.status) - +isTaking(b.row.shelter!.status))
    .slice(0, MAX_PASSED_FINDINGS);
  for (const { row, why } of passed.filter((one) => told.includes(one))) {
    const near = nearness(row);
    const text = { en: `${near.en}, but ${why.en}.`, ja: `${near.ja}が、${why.ja}。` };

    findings.push({ subject: nameOf(row), text, tone: 'alert' });
  }
  context.note({ findings });

  return {
    ...(hazard && { hazard }),
    ...flags,
    ...(en && { notice: cannotTell ? `${en} ${remedyFor(layer, hazard, context)}` : en }),
    ...(counts && { matchingByStatus: counts }),
    ...(nearestOpen && { nearestOpen: brief(nearestOpen) }),
    ...(passed.length > 0 && {
      passedOver: passed.map(({ row, why }) => ({ ...brief(row), why: why.en })),
    }),
  };
}
