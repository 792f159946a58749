/** What a layer of picture tiles says at a point. */
import type { Position } from '../../data/contract.ts';
import { distanceText } from '../../distance-text.ts';
import type { TileClass } from '../../project/hazard-legends.ts';
import { tileAddress, type Layer, type TileSource } from '../../project/model.ts';
import { lookUpTile, type TileHit } from '../../services/tile-lookup.ts';
import { classAt } from '../../services/tile-pixels.ts';
import type { ToolContext } from '../tool.ts';
import {
  CLOSE_METERS,
  doubted,
  inside,
  noData,
  outside,
  remarked,
  unreadable,
  type Answer,
} from './here-answer.ts';

/** A pixel wider than this may not tell one house from the next. */
const COARSE_METERS = 20;

const NO_TILE = {
  en: 'The map has no tile for this place: it may be unmapped, or have no area drawn.',
  ja: '区域がないのか、地図が未整備なのかは判別できません。',
};
const PERHAPS_UNMAPPED = {
  en: 'Ground that is not mapped yet is also left blank.',
  ja: '未整備の地域も同じく無色になります。',
};
const NO_LEGEND = {
  en: 'The layer is a picture with no legend for its colours. Look at the map.',
  ja: '凡例が設定されていない画像のため、地図の色で確認してください。',
};

function answerOfTile(hit: TileHit, legend: TileClass[], context: ToolContext): Answer {
  const { pixels, pixel, zoom, metersPerPixel } = hit;
  const found = classAt(pixels, pixel, legend, CLOSE_METERS / metersPerPixel);
  const named = ({ label, color }: TileClass) => ({ label: label[context.language()], color });

  if (found.is === 'class') {
    return inside(found.class.label, true, { class: named(found.class), zoom });
  }
  if (found.is === 'clear') {
    const { nearest } = found;
    const meters = (nearest?.pixels ?? 0) * metersPerPixel;

    return outside(nearest && { meters, what: nearest.class.label }, true, {
      ...(nearest && {
        nearest: { class: named(nearest.class), distanceMeters: Math.round(meters) },
      }),
      zoom,
    });
  }

  const { color, beside } = found;
  const labels = beside.map(({ label }) => label);
  if (labels.length === 0) {
    const why = {
      en: `The map has a colour here (${color}) that is not in its legend.`,
      ja: `この地点には、凡例にない色（${color}）が塗られています。`,
    };

    return unreadable(why, { color, zoom });
  }

  const why = {
    en: `The point is on the edge of: ${labels.map(({ en }) => en).join('; ')}.`,
    ja: `「${labels.map(({ ja }) => ja).join('」「')}」の境界付近です。`,
  };

  return { ...unreadable(why, { color, beside: beside.map(named), zoom }), tone: 'alert' };
}

export async function askTiles(
  { coverage }: Layer,
  source: TileSource,
  at: Position,
  context: ToolContext,
): Promise<Answer> {
  if (!source.legend) return unreadable(NO_LEGEND);

  const set = { ...source, ...tileAddress(source, context.layers.policy) };
  const hit = await lookUpTile(set, at, context.signal);
  if (!hit) return noData(NO_TILE);

  const length = distanceText(hit.metersPerPixel);
  const answer = { ...answerOfTile(hit, source.legend, context), modified: hit.modified };
  const isUnsure = !coverage && answer.status === 'outside' && answer.tone === 'plain';

  return doubted(
    isUnsure ? remarked(answer, PERHAPS_UNMAPPED) : answer,
    hit.metersPerPixel > COARSE_METERS && {
      en: `The map is coarse: one pixel is ${length} wide.`,
      ja: `1 画素が約 ${length} の粗い地図による判定です。`,
    },
  );
}
