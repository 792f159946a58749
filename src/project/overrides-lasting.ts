/** Which overrides outlast a visit outside author mode: none that could hide one of the site's layers. */
import { colord } from 'colord';
import { parseLine } from './kasc.ts';
import { isLayerType } from './line-types.ts';
import type { Layer } from './model.ts';
import { toColor, toNumber } from './option-reader.ts';
import type { Override, OverrideOf } from './overrides-format.ts';
import { sketchOver, sketchedId } from './overrides-lay.ts';
import { Marks } from './overrides-marks.ts';
import type { SceneSettings } from './scene.ts';
import { isVisible, projectOf, type ProjectState } from './state.ts';

const MIN_OPACITY = 0.2;
/** Through a fill of more than this, little can be made out. */
const MAX_VEIL = 0.7;
/** That of tiles whose line gives none. */
const MAX_TILE_OPACITY = 0.8;
/** Paler than this, a colour is lost on a pale basemap. */
const MAX_BRIGHTNESS = 0.92;

const LOOKS = 'color_by size_by method classes palette own_style label cluster'.split(' ');
const COLORS = ['color', 'fill', 'marker-color'];
const SCENE: (keyof SceneSettings)[] = [
  'terrain',
  'terrainSource',
  'lighting',
  'shadows',
  'fog',
  'atmosphere',
  'depthTest',
  'dive',
  'drapeTiles',
  'screenSpaceError',
  'cacheMegabytes',
  'dynamicError',
  'cullChildren',
  'skipLevels',
  'preferLeaves',
];

const isTiles = ({ source }: Layer) => source.kind === 'tiles';

function maxOpacityOf(site: ProjectState, mark: string): number {
  const id = Marks.of(site.lines).find(mark)?.id;
  const { source } =
    projectOf(site)
      .layers.filter(isTiles)
      .slice(0, -1)
      .find((layer) => layer.id === id) ?? {};

  return source?.kind === 'tiles' ? Math.max(source.opacity, MAX_TILE_OPACITY) : 1;
}

function isLook(site: ProjectState, { line, key, value }: OverrideOf<'option'>): boolean {
  if (COLORS.includes(key)) {
    const color = colord(toColor(value) ?? '#000');

    return color.alpha() === 1 && color.brightness() <= MAX_BRIGHTNESS;
  }
  if (key === 'opacity')
    return toNumber(value) >= MIN_OPACITY && toNumber(value) <= maxOpacityOf(site, line);

  return LOOKS.includes(key) || (key === 'legend_off' && !value);
}

/** By itself, that is. What an order covers depends on the others. */
export function isHarmless(site: ProjectState, edit: Override): boolean {
  switch (edit.kind) {
    case 'option':
      return isLook(site, edit);
    case 'add':
      return isLayerType(parseLine(edit.value)?.type ?? '');
    case 'scene':
      return Object.keys(edit.value).every((key) => SCENE.includes(key as keyof SceneSettings));
    case 'basemap':
      return edit.value !== 'transparent';
    default:
      return edit.kind === 'move' || edit.kind === 'flat';
  }
}

/** As far as its line tells. */
function mayBeOpaque({ source }: Layer): boolean {
  if (source.kind !== 'vector') return true;

  const { opacity, polygon } = source.style;

  return opacity * (source.data.qml ? 1 : polygon.fillOpacity) > MAX_VEIL;
}

/** Whether an order puts over one of the site's layers something that could cover it. */
function covers(site: ProjectState, { layers } = projectOf(site)) {
  const places = new Map(projectOf(site).layers.map(({ id }, place) => [id, place]));

  // Features are over tiles in any order, so each sort is looked at alone.
  return [layers.filter(isTiles), layers.filter((layer) => !isTiles(layer))].some((sort) => {
    let lowestCover = -1;

    return sort.some((layer) => {
      const place = places.get(layer.id);
      if (place !== undefined && place < lowestCover) return true;

      if (place === undefined || mayBeOpaque(layer))
        lowestCover = Math.max(lowestCover, place ?? Infinity);

      return false;
    });
  });
}

/** An order that covers is forgotten, and added features that would cover tiles are switched off. */
export function lasting(site: ProjectState, all: readonly Override[]): Override[] {
  const edits = all.filter((edit) => isHarmless(site, edit));
  if (!edits.some(({ kind }) => kind === 'add' || kind === 'move')) return edits;

  const { state } = sketchOver(site, edits);
  const isCovering = covers(site, projectOf(state));
  const hasGround = projectOf(site).layers.some(({ source }) => source.kind !== 'vector');
  const veils = projectOf(state)
    .layers.filter((layer) => layer.source.kind === 'vector' && isVisible(state, layer))
    .filter((layer) => hasGround && mayBeOpaque(layer))
    .map(({ id }) => id);

  return edits.flatMap((edit): Override | [] => {
    if (edit.kind !== 'add') return edit.kind === 'move' && isCovering ? [] : edit;

    return {
      ...edit,
      ...(isCovering && { before: undefined }),
      ...(veils.includes(sketchedId(edit.id)) && { shown: false }),
    };
  });
}
