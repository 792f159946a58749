/** Which overrides outlast a visit outside author mode: none that could hide one of the site's layers. */
import { colord } from 'colord';
import { parseLine } from './kasc.ts';
import { isLayerType } from './line-types.ts';
import type { Layer } from './model.ts';
import { toColor, toNumber } from './option-reader.ts';
import type { Override, OverrideOf } from './overrides-format.ts';
import { sketchOver, sketchedId } from './overrides-lay.ts';
import { Marks } from './overrides-marks.ts';
import { readProject } from './read-project.ts';
import type { SceneSettings } from './scene.ts';
import { isVisible, projectOf, type ProjectState } from './state.ts';

const MIN_OPACITY = 0.2;
/** Through a fill of more than this, little can be made out. */
const MAX_VEIL = 0.8;
/** Paler than this, a colour is lost on a pale basemap. */
const MAX_BRIGHTNESS = 0.92;

const DEFAULT_STYLE = /^\s*default_?style/i;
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

/** How much it hides at full opacity, as far as its line tells. */
function densityOf({ source }: Layer): number {
  const isPlain = source.kind === 'vector' && !source.data.qml && !source.data.extrude;

  return isPlain ? source.style.polygon.fillOpacity : 1;
}

function opacityOf({ source }: Layer): number {
  if (source.kind === 'unsupported') return 0;

  return source.kind === 'tiles' ? source.opacity : source.style.opacity;
}

const isOpaque = (layer: Layer) => densityOf(layer) * opacityOf(layer) > MAX_VEIL;

/** A layer may not be made opaque over another. */
function maxOpacityOf(site: ProjectState, mark: string): number {
  const { layers } = projectOf(site);
  const id = Marks.of(site.lines).find(mark)?.id;
  const layer = layers.find((one) => one.id === id);
  const lowest = layers.findLast(isTiles) ?? layers.at(-1);

  return !layer || layer === lowest ? 1 : Math.max(opacityOf(layer), MAX_VEIL / densityOf(layer));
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

/** Whether an order puts over one of the site's layers something that could cover it. */
function covers(site: ProjectState, layers: Layer[]): boolean {
  const places = new Map(projectOf(site).layers.map(({ id }, place) => [id, place]));

  // Features are over tiles in any order, so each sort is looked at alone.
  return [layers.filter(isTiles), layers.filter((layer) => !isTiles(layer))].some((sort) => {
    let lowestCover = -1;

    return sort.some((layer) => {
      const place = places.get(layer.id);
      if (place !== undefined && place < lowestCover) return true;

      if (place === undefined || isTiles(layer) || isOpaque(layer))
        lowestCover = Math.max(lowestCover, place ?? Infinity);

      return false;
    });
  });
}

/**
 * Whether it is drawn over one of `others` in any order. Its opacity does not count: a line cannot
 * tell what its data holds, and translucent layers add up.
 */
function staysAbove({ source }: Layer, others: Layer[]): boolean {
  if (source.kind === 'tileset') return others.length > 0;
  if (source.kind !== 'vector') return false;

  return others.some((other) => source.data.extrude || other.source.kind !== 'vector');
}

/** This runs at each edit, so only the lines that differ from the site's are read. */
function layersAfter(site: ProjectState, { lines }: ProjectState): Layer[] {
  const unchanged = new Set(site.lines);
  const changed = lines.filter((line) => !unchanged.has(line) || DEFAULT_STYLE.test(line.text));
  const all = [...projectOf(site).layers, ...readProject(changed, site.baseUrl).layers];
  const byId = new Map(all.map((layer) => [layer.id, layer]));

  return lines.flatMap(({ id }) => byId.get(id) ?? []);
}

/** An order that covers is forgotten, and an added layer that no order puts beneath is switched off. */
export function uncovering(site: ProjectState, edits: Override[]): Override[] {
  if (!edits.some(({ kind }) => kind === 'add' || kind === 'move')) return edits;

  const { state } = sketchOver(
    site,
    edits.filter(({ kind }) => kind !== 'basemap'),
  );
  const layers = layersAfter(site, state);
  const isCovering = covers(site, layers);
  const veils = layers
    .filter((layer) => isVisible(state, layer) && staysAbove(layer, projectOf(site).layers))
    .map(({ id }) => id);

  return edits.flatMap((edit): Override | [] => {
    if (edit.kind !== 'add') return edit.kind === 'move' && isCovering ? [] : edit;

    const id = sketchedId(edit.id);
    const sinks = isCovering && !!edit.before && layers.some((layer) => layer.id === id);
    if (!sinks && !veils.includes(id)) return edit;

    return {
      ...edit,
      ...(sinks && { before: undefined }),
      ...(veils.includes(id) && { shown: false }),
    };
  });
}

export function lasting(site: ProjectState, edits: readonly Override[]): Override[] {
  return uncovering(
    site,
    edits.filter((edit) => isHarmless(site, edit)),
  );
}

/** Whether it could hide a layer that the site adds later. */
export function isSweeping(site: ProjectState, edit: Override): boolean {
  if (edit.kind === 'add') return DEFAULT_STYLE.test(edit.value);
  if (edit.kind === 'option')
    return edit.key === 'opacity' && toNumber(edit.value) > maxOpacityOf(site, edit.line);

  return !('line' in edit) && !isHarmless(site, edit);
}
