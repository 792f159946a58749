import type { Bbox, Marker } from '../contract.ts';
import { anchorInView, prominence } from '../geometry/anchor.ts';
import { boxOf } from '../geometry/antimeridian.ts';
import type { Box } from '../geometry/box.ts';
import { POINT } from '../geometry/shapes.ts';
import { UNSEEN } from '../style/ink.ts';
import { lookAt, looksOf, viewingOf, type Layer, type Looks } from '../style/looks.ts';
import type { Label } from '../style/renderer.ts';
import { fieldNamed, titlesOf } from './title.ts';

/** A crowd's points get pins and labels once no more than this are in view. */
const MAX_CROWD_PINS = 300;
const MAX_LABELS = 300;
/** Of a point whose symbol is `text`, which is its title and no pin. */
const TEXT = {
  font: '700 16px system-ui',
  size: 16,
  halo: { color: '#fff', width: 4 },
  isWhole: true,
};

type Labeller = (feature: number) => Pick<Marker, 'label' | 'lettering'>[];

/** A layer, as it looks on one screen. */
export interface Sight extends Layer {
  looks: Looks;
  view: Bbox;
  metersPerPixel: number;
}

/** The drawn parts of some kinds in a view, each with the view as its own longitudes measure it. */
function* partsInView({ dataset: { shapes }, looks, view }: Sight, points: boolean) {
  const { partKinds, partFeatures } = shapes.arrays;
  const whole = boxOf(view);
  if (!partKinds.some((kind) => (kind === POINT) === points)) return;

  for (const { shift, parts } of shapes.partsIn(whole)) {
    const box: Box = { ...whole, minX: whole.minX - shift, maxX: whole.maxX - shift };

    for (const part of parts) {
      if ((partKinds[part] === POINT) !== points) continue;
      if (lookAt(looks, partFeatures[part]!) !== UNSEEN) yield { part, box };
    }
  }
}

/** The layer's `label` wins over its QML's. With neither, points take a detected name. */
function labellerOf(sight: Sight, points: boolean): Labeller | undefined {
  const { dataset, style, metersPerPixel } = sight;
  const { renderers = [], groups, groupOf } = dataset.rendering ?? {};
  const isAsked = !!style.label && fieldNamed(dataset, style.label) !== undefined;
  const viewing = viewingOf(style, metersPerPixel);
  const own = new Map(renderers.map((renderer) => [renderer, renderer.labelsAt?.(viewing)]));
  if (!isAsked && !points && ![...own.values()].some(Boolean)) return undefined;

  const titleOf = titlesOf(dataset, style.label);
  const named = ({ text, lettering }: Label) => ({ label: text, lettering });

  return (feature) => {
    const renderer = groups?.[groupOf![feature]!]!.renderer;
    if (!isAsked && renderer?.labelsAt) return own.get(renderer)?.(feature).map(named) ?? [];

    const label = isAsked || points ? titleOf(feature) : '';

    return label ? [{ label }] : [];
  };
}

/** The markers of some point parts: for each, its symbol with its first label, then other labels. */
function pointMarkers(sight: Sight, parts: number[]): Marker[] {
  if (parts.length === 0) return [];

  const { key, dataset, style, looks, view } = sight;
  const labelsOf = labellerOf(sight, true)!;
  const opacity = style.opacity * looks.opacity;

  return parts.flatMap((part): Marker[] => {
    const index = dataset.shapes.arrays.partFeatures[part]!;
    const { pin, inks, shelter } = lookAt(looks, index);
    const glyph = (shelter ?? inks[POINT][0]?.marks)?.glyph;
    const place = { key, index, ...anchorInView(dataset.shapes, part, boxOf(view))! };
    const labels = labelsOf(index).map((label) => ({ ...place, ...label }));
    const beside = labels.map((label) => ({ ...label, clearance: glyph?.radius ?? 0 }));
    const first = { ...place, label: '', ...labels[0], ...(shelter && { status: shelter.status }) };
    const isPainted = looks.paintsPoints && !shelter;

    if (glyph && !isPainted) return [{ ...first, glyph, opacity }, ...beside.slice(1)];
    if (glyph || !pin) return beside;
    if (pin.symbol === 'text' && first.label)
      return [{ ...first, lettering: { ...TEXT, color: pin.color } }];

    return [{ ...first, pin: { ...pin, opacity: pin.opacity * opacity } }, ...beside.slice(1)];
  });
}

function pinsOf(sight: Sight): Marker[] {
  const points = new Set<number>();

  for (const { part } of partsInView(sight, true)) {
    if (points.add(part).size > MAX_CROWD_PINS && sight.looks.paintsPoints) return [];
  }

  const markers = pointMarkers(sight, [...points]);

  // Earlier markers lie on top. In the tiles and in QGIS later features do; small ones must show.
  return markers.some(({ glyph }) => glyph)
    ? markers.sort((a, b) => radiusOf(a) - radiusOf(b) || b.index - a.index)
    : markers;
}

const radiusOf = ({ glyph }: Marker) => glyph?.radius ?? Number.MAX_VALUE;

/** The labels of each line or polygon feature, on what shows of it; the largest first. */
function areaLabelsOf(sight: Sight): Marker[] {
  const { key, dataset } = sight;
  const { shapes } = dataset;
  const labelsOf = labellerOf(sight, false);
  if (!labelsOf) return [];

  const candidates = Array.from(partsInView(sight, false), ({ part, box }) => ({
    part,
    box,
    size: prominence(shapes, part, box),
  }));
  const markers = new Map<number, Marker[]>();

  for (const { part, box } of candidates.sort((a, b) => b.size - a.size)) {
    const index = shapes.arrays.partFeatures[part]!;
    const labels = markers.has(index) ? [] : labelsOf(index);
    const anchor = labels.length > 0 && anchorInView(shapes, part, box);
    if (!anchor) continue;

    markers.set(
      index,
      labels.map((label, at) => ({ key, index, ...anchor, ...label, ...(at && { clearance: 0 }) })),
    );
    if (markers.size === MAX_LABELS) break;
  }

  return [...markers.values()].flat();
}

/** Every layer's pins, from the top layer down, then every layer's labels. */
export function markersOf(
  layers: Layer[],
  view: Bbox,
  metersPerPixel: number,
): Marker[] | Promise<Marker[]> {
  const sights = layers.map((layer): Sight => {
    return { ...layer, looks: looksOf(layer, metersPerPixel), view, metersPerPixel };
  });
  const labels = sights.flatMap(areaLabelsOf);
  if (!sights.some(({ looks }) => looks.clusters)) return [...sights.flatMap(pinsOf), ...labels];

  return import('../style/clusters.ts').then(({ clustersOf }) => {
    const pins = sights.flatMap((sight) => {
      if (!sight.looks.clusters) return pinsOf(sight);

      const { clusters, singles } = clustersOf(sight);

      return [...clusters, ...pointMarkers(sight, singles)];
    });

    return [...pins, ...labels];
  });
}
