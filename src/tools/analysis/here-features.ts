/** What a layer of features says at a point. */
import type { Position } from '../../data/contract.ts';
import type { AtAnswer, FeatureAt, FeatureNear } from '../../data/query/at.ts';
import { distanceText } from '../../distance-text.ts';
import type { Phrase } from '../../language.ts';
import { vectorSourceOf } from '../../project/lookup.ts';
import type { Layer } from '../../project/model.ts';
import { isTaking, outdated, shelterColumnsOf } from '../../shelter.ts';
import { caveatsOf } from '../layer-summary.ts';
import type { ToolContext } from '../tool.ts';
import { doubted, inside, noData, outside, remarked, type Answer } from './here-answer.ts';
import { describe, isHazard, type Described } from './here-values.ts';

const MAX_FEATURES = 10;
const NEARBY_METERS = 20;
/**
 * A layer without `coverage=` is taken to speak for the ground within the first distance of an area,
 * and within the second where that is among its areas. Beyond the third, the answer doubts it.
 */
const ASSUMED_METERS = { around: 2_000, amid: 20_000, surely: 500 };

const TOO_FAR = {
  en: 'The layer has nothing near this place, and may not cover it.',
  ja: '付近に該当するものがなく、このレイヤーの対象範囲外の可能性があります。',
};
const PERHAPS_UNCOVERED = {
  en: 'The layer may not cover this place.',
  ja: 'このレイヤーの対象範囲外の可能性もあります。',
};

export function readAt(layer: Layer, at: Position, { layers, signal }: ToolContext) {
  return layers.read(layer, signal, ({ engine, key, style }) =>
    engine.at(key, {
      ...at,
      limit: MAX_FEATURES,
      nearbyMeters: NEARBY_METERS,
      searchMeters: ASSUMED_METERS.amid,
      label: style.label,
    }),
  );
}

/** Gives each shelter at the point, or near it, its status. */
function withStatuses(layer: Layer, found: AtAnswer, { layers, signal }: ToolContext) {
  return layers.read(layer, signal, async ({ engine, key }) => {
    async function told<One extends FeatureAt>(feature: One): Promise<One & Described> {
      const row = await engine.feature(key, feature.index);

      return { ...feature, status: (layers.problem(layer) ? outdated(row) : row).shelter?.status };
    }

    return {
      ...found,
      features: await Promise.all(found.features.map(told)),
      nearby: await Promise.all(found.nearby.map(told)),
    };
  });
}

const turnsAway = ({ status }: Described) => !!status && !isTaking(status);

const rounded = (feature: FeatureNear) => ({
  ...feature,
  distanceMeters: Math.round(feature.distanceMeters * 10) / 10,
});

function ofAreas(layer: Layer, found: AtAnswer, fields: string[]): Answer {
  const { features, total, nearest, metersBeyond, isEnclosed, filteredOut } = found;
  const warns = isHazard(layer, fields);
  const told = (list: FeatureAt[], count: number) => describe(layer, list, count);
  if (total > 0) return inside(told(features, total), warns, { total, features });

  const meters = nearest?.distanceMeters ?? Infinity;
  const answer = outside(nearest && { meters, what: told([nearest], 1) }, warns, {
    ...(nearest && { nearest: rounded(nearest) }),
  });
  if (layer.coverage || filteredOut > 0) return answer;

  const reach = metersBeyond > 0 ? ASSUMED_METERS.around : ASSUMED_METERS.amid;
  if (!isEnclosed && meters > reach) return noData(TOO_FAR);

  const meaning = `${answer.meaning} The layer does not state what ground it covers.`;

  return meters > ASSUMED_METERS.surely
    ? doubted(answer, PERHAPS_UNCOVERED)
    : { ...answer, meaning };
}

function ofPointsAndLines(layer: Layer, found: AtAnswer): Answer {
  const { nearby, nearbyTotal, metersBeyond } = found;
  if (nearbyTotal === 0 && !layer.coverage && metersBeyond > ASSUMED_METERS.around) {
    return { ...noData(TOO_FAR), isMinor: true };
  }

  const what = describe(layer, nearby, nearbyTotal, false) ?? {
    en: `${nearbyTotal} in all`,
    ja: `${nearbyTotal} 件`,
  };
  const length = distanceText(NEARBY_METERS);

  return {
    status: 'outside',
    meaning: `Points or lines have no inside. ${nearbyTotal || 'None'} within ${length}; findNearest looks farther.`,
    text:
      nearbyTotal > 0
        ? { en: `Within ${length}: ${what.en}.`, ja: `${length} 以内に${what.ja}があります。` }
        : { en: `Nothing within ${length}.`, ja: `${length} 以内にはありません。` },
    tone: 'plain',
    isMinor: nearbyTotal === 0,
  };
}

/** A buffer or a clip keeps the values of its source, which are not true of its own shape. */
function ofComputed(found: AtAnswer, answer: Answer): Answer {
  const remark = {
    en: 'This layer is a computed part, and no verdict on hazards.',
    ja: '計算で作ったレイヤーのため、災害の危険の有無を示すものではありません。',
  };
  if (!found.hasAreas) return remarked(answer, remark);

  const isInside = found.total > 0;
  const text = isInside
    ? { en: 'Within the computed shape.', ja: '計算した範囲の中です。' }
    : { en: 'Not within the computed shape.', ja: '計算した範囲の外です。' };
  const status = isInside ? 'inside' : 'outside';
  const meaning = `${text.en} For hazards, ask the layers that it was made from.`;

  return remarked({ status, meaning, details: answer.details, text, tone: 'unknown' }, remark);
}

/** What the answer leaves out, or may have wrong. */
function doubtsOf(layer: Layer, found: AtAnswer, context: ToolContext) {
  const { where, limit, limitsView } = vectorSourceOf(layer).data;
  const { stale, unplacedCount } = caveatsOf(layer, context);
  const { filteredOut, total } = found;
  const isNarrowed = !!where || (!!limit && !limitsView);
  const doubts: (Phrase | false | undefined)[] = [
    filteredOut > 0 && {
      en: `A filter hides ${filteredOut === 1 ? 'an area' : `${filteredOut} areas`} that the point is in.`,
      ja: `ただし、絞り込みで除かれた ${filteredOut} 件の区域に含まれます。`,
    },
    isNarrowed &&
      filteredOut + total === 0 && {
        en: 'The layer is filtered, and only part of it was checked.',
        ja: '絞り込み中のため、一部のデータだけで判定しています。',
      },
    !!unplacedCount &&
      total === 0 && {
        en: `${unplacedCount} without a position could not be checked.`,
        ja: `位置のないデータ ${unplacedCount} 件は確認できていません。`,
      },
    stale && {
      en: 'The data could not be updated, and may be out of date.',
      ja: 'データを更新できず、最新でない可能性があります。',
    },
  ];

  return doubts;
}

export async function askFeatures(
  layer: Layer,
  at: Position,
  context: ToolContext,
): Promise<Answer> {
  const read = await readAt(layer, at, context);
  const found = shelterColumnsOf(layer)?.status ? await withStatuses(layer, read, context) : read;
  const { hasAreas, nearby, nearbyTotal, filteredOut } = found;
  const { fields = [], featureCount } = context.layers.info(layer) ?? {};
  const isEmpty = !hasAreas && featureCount === 0;
  const own = isEmpty
    ? noData({ en: 'The layer has nothing on the map.', ja: '地図上にデータが 1 件もありません。' })
    : hasAreas
      ? ofAreas(layer, found, fields)
      : ofPointsAndLines(layer, found);
  const answer = layer.made ? ofComputed(found, own) : own;
  const details = {
    ...answer.details,
    ...(nearbyTotal > 0 && { nearbyTotal, nearby: nearby.map(rounded) }),
    ...(filteredOut > 0 && { filteredOut }),
    ...caveatsOf(layer, context),
  };
  const isAlert =
    (filteredOut > 0 && !layer.made && isHazard(layer, fields)) ||
    [...found.features, ...nearby].some(turnsAway);
  const tone = isAlert ? 'alert' : answer.tone;

  // What lies nearby is there, whatever else the layer lacks.
  if (!hasAreas && nearbyTotal > 0) return { ...answer, details, tone };

  return doubtsOf(layer, found, context).reduce<Answer>(doubted, { ...answer, details, tone });
}
