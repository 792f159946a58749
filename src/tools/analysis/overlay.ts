import * as v from 'valibot';
import { MAX_BUFFER_METERS, MAX_MEASURED_POINTS } from '../../overlay-limits.ts';
import { between, described, latitude, layerName, longitude, text } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { resultTitle } from './result-layer.ts';

const made = ({ layer: { title } }: { layer: { title: string } }) => ({
  en: `Made ${title}`,
  ja: `「${title}」を作成しました`,
});

const bufferLayer = defineTool({
  name: 'bufferLayer',
  group: 'analysis',
  description: "Make a layer of the ground within a distance of a layer's features.",
  input: {
    name: layerName,
    distanceMeters: described(
      between(-MAX_BUFFER_METERS, MAX_BUFFER_METERS),
      'Negative shrinks polygons',
    ),
    dissolve: v.optional(described(v.boolean(), 'Merge all into one feature'), false),
    title: resultTitle,
  },
  run: async (args, context) => (await import('./overlay-making.ts')).buffer(args, context),
  caption: made,
});

const overlayLayers = defineTool({
  name: 'overlayLayers',
  group: 'analysis',
  description:
    "Cut a layer by another's polygons, or merge its features, as a new layer. clip: the part of each feature inside; difference: outside; intersect: a row for each overlapping pair, with both's attributes. Rows have area_m2 or length_m, and percent (of the original feature).",
  input: {
    name: layerName,
    operation: v.picklist(['intersect', 'clip', 'difference', 'dissolve']),
    overlay: v.optional(described(text, 'The polygon layer that cuts. Not for dissolve')),
    by: v.optional(described(text, 'For dissolve: one feature for each value of this field')),
    title: resultTitle,
  },
  run: async (args, context) => (await import('./overlay-making.ts')).overlay(args, context),
  caption: made,
});

const measure = defineTool({
  name: 'measure',
  group: 'analysis',
  description:
    'Measure straight-line distances along points, or the length, area and perimeter of a layer or of one of its features.',
  input: {
    points: v.optional(
      v.pipe(
        v.array(v.object({ latitude, longitude })),
        v.minLength(1),
        v.maxLength(MAX_MEASURED_POINTS),
      ),
    ),
    closed: v.optional(described(v.boolean(), 'The points outline an area')),
    name: v.optional(layerName),
    index: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
  },
  run: async (args, context) => (await import('./measure.ts')).measure(args, context),
  caption: (_, { name }) =>
    name === undefined
      ? { en: 'Measured on the map', ja: '地図上で計測しました' }
      : { en: `Measured ${name}`, ja: `「${name}」を計測しました` },
});

export const overlayTools = [bufferLayer, overlayLayers, measure];
