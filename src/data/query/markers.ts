import type { Bbox, Marker } from '../contract.ts';
import { anchorInView, prominence } from '../geometry/anchor.ts';
import { boxOf } from '../geometry/antimeridian.ts';
import type { Box } from '../geometry/box.ts';
import { POINT } from '../geometry/shapes.ts';
import { looksOf, type Layer } from '../style/looks.ts';
import { fieldNamed, titlesOf } from './title.ts';

/** A crowd's points get pins as well as dots once no more than this are in view. */
const MAX_CROWD_PINS = 300;
const MAX_LABELS = 300;

/** The parts of some kinds in a view, each with the view as its own longitudes measure it. */
function* partsInView({ dataset: { shapes } }: Layer, view: Box, points: boolean) {
  const { partKinds } = shapes.arrays;
  if (!partKinds.some((kind) => (kind === POINT) === points)) return;

  for (const { shift, parts } of shapes.partsIn(view)) {
    const box = { ...view, minX: view.minX - shift, maxX: view.maxX - shift };

    for (const part of parts) if ((partKinds[part] === POINT) === points) yield { part, box };
  }
}

function pinsOf(layer: Layer, view: Box): Marker[] {
  const { key, dataset, style } = layer;
  const { paintsPoints, byClass, classOf } = looksOf(layer);
  const points = new Set<number>();

  for (const { part } of partsInView(layer, view, true)) {
    if (points.add(part).size > MAX_CROWD_PINS && paintsPoints) return [];
  }
  if (points.size === 0) return [];

  const titleOf = titlesOf(dataset, style.label);

  return [...points].map((part) => {
    const index = dataset.shapes.arrays.partFeatures[part]!;
    const { pin } = byClass[classOf[index]!]!;

    return {
      key,
      index,
      ...anchorInView(dataset.shapes, part, view)!,
      label: titleOf(index),
      pin: { ...pin, opacity: pin.opacity * style.opacity },
    };
  });
}

/** One label per line or polygon feature, on what shows of it; the largest first. */
function labelsOf(layer: Layer, view: Box): Marker[] {
  const { key, dataset, style } = layer;
  const { shapes } = dataset;
  if (!style.label || fieldNamed(dataset, style.label) === undefined) return [];

  const titleOf = titlesOf(dataset, style.label);
  const candidates = Array.from(partsInView(layer, view, false), ({ part, box }) => ({
    part,
    box,
    size: prominence(shapes, part, box),
  }));
  const labels = new Map<number, Marker>();

  for (const { part, box } of candidates.sort((a, b) => b.size - a.size)) {
    const index = shapes.arrays.partFeatures[part]!;
    const label = labels.has(index) ? '' : titleOf(index);
    const anchor = label && anchorInView(shapes, part, box);

    if (anchor) labels.set(index, { key, index, ...anchor, label });
    if (labels.size === MAX_LABELS) break;
  }

  return [...labels.values()];
}

/** Every layer's pins, from the top layer down, then every layer's labels. */
export function markersOf(layers: Layer[], view: Bbox, metersPerPixel: number): Marker[] {
  void metersPerPixel;
  const box = boxOf(view);

  return [pinsOf, labelsOf].flatMap((find) => layers.flatMap((layer) => find(layer, box)));
}
