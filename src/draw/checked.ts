/** Makes a drawing of what a caller or a file gave, or says why it is none. */
import * as v from 'valibot';
import type { Position } from '../data/contract.ts';
import { KasugaiError } from '../errors.ts';
import type { Language } from '../language.ts';
import { notFound } from '../names.ts';
import { toColor } from '../project/option-reader.ts';
import { fold } from '../text.ts';
import { DrawingSchema, FEWEST_POINTS, type Drawing, type Kind } from './drawing.ts';

export const DEFAULT_COLOR = '#d62839';
export const KIND_NAMES: Record<Language, Record<Kind, string>> = {
  en: { point: 'Point', line: 'Line', polygon: 'Area', text: 'Text', route: 'Route' },
  ja: { point: '点', line: '線', polygon: '範囲', text: '文字', route: 'ルート' },
};
/** About a centimetre. */
export const DECIMALS = 7;

export const isSingle = (kind: Kind) => FEWEST_POINTS[kind] === 1;

const isSame = (a: Position, b?: Position) =>
  a.latitude === b?.latitude && a.longitude === b.longitude;

/** Rounded, and without a point that only repeats the one before it. */
export function tidied(kind: Kind, given: readonly Position[]): Position[] {
  const points = given
    .map(({ latitude, longitude }) => ({
      latitude: Number(latitude.toFixed(DECIMALS)),
      longitude: Number(longitude.toFixed(DECIMALS)),
    }))
    .filter((point, at, all) => !isSame(point, all[at - 1]));

  return kind === 'polygon' && isSame(points[0]!, points.at(-1)) ? points.slice(0, -1) : points;
}

export function checkedPoints(kind: Kind, given: readonly Position[]): Position[] {
  const points = tidied(kind, given);
  const fewest = FEWEST_POINTS[kind];
  if (isSingle(kind) ? points.length === 1 : points.length >= fewest) return points;

  throw new KasugaiError('invalidArguments', {
    en: `A ${kind} takes ${isSingle(kind) ? 'one point' : `${fewest} or more different points`}.`,
    ja: `${KIND_NAMES.ja[kind]}には${isSingle(kind) ? '位置を 1 つだけ指定してください' : `異なる位置が ${fewest} つ以上必要です`}。`,
  });
}

export function checkedColor(text: string): string {
  const color = toColor(text);
  if (color) return color;

  throw new KasugaiError('invalidArguments', {
    en: `"${text}" is not a colour. Write one such as ${DEFAULT_COLOR}.`,
    ja: `「${text}」は色ではありません。${DEFAULT_COLOR} のように指定してください。`,
  });
}

export const isValid = (drawing: Drawing) => v.is(DrawingSchema, drawing);

/** The name that a route gets in KASUGAI Canvas, in local time. */
function routeName(now = new Date()): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();

  return `drawn_route_${local.slice(0, 19).replace(/[-:]/g, '').replace('T', '_')}`;
}

/** Hands out names that no other drawing has, so that a name picks one. Texts may say the same. */
export function namer(others: readonly Drawing[], language: Language) {
  const taken = new Set(others.map(({ name }) => name));

  return (kind: Kind, given?: string): string => {
    const wanted = given ?? (kind === 'route' ? routeName() : undefined);
    const numbered = (count: number) =>
      wanted ? `${wanted} (${count + 1})` : `${KIND_NAMES[language][kind]} ${count}`;
    if (kind === 'text' && wanted) return wanted;

    let name = wanted;
    for (let count = 1; !name || taken.has(name); count++) name = numbered(count);
    taken.add(name);

    return name;
  };
}

export function findDrawing(all: readonly Drawing[], wanted: string): Drawing {
  const [found, ...more] =
    [
      all.filter(({ id }) => id === wanted),
      all.filter(({ name }) => name === wanted),
      all.filter(({ name }) => fold(name) === fold(wanted)),
    ].find((matches) => matches.length > 0) ?? [];
  const names = all.map(({ name }) => name);
  if (!found) throw notFound({ en: 'drawing', ja: '図形' }, wanted, names);
  if (more.length === 0) return found;

  const ids = [found, ...more].map(({ id }) => id).join(', ');

  throw new KasugaiError('ambiguous', {
    en: `"${wanted}" names more than one drawing. Use one of the ids ${ids}.`,
    ja: `「${wanted}」という図形が複数あります。ID（${ids}）で指定してください。`,
  });
}
