/** What a QML says about its layer as a whole. */
import { KasugaiError } from '../../../errors.ts';
import type { ScaleRange } from '../../../scale.ts';
import { clamp } from '../../geometry/box.ts';
import { numberOf } from '../../values.ts';
import { readClasses, type Classes } from './classes.ts';
import type { Reading } from './data-defined.ts';
import { labelRulesOf, type LabelSettings } from './label-settings.ts';
import type { Notes } from './notes.ts';
import { modernised } from './old-symbology.ts';
import type { Rule } from './rules.ts';
import { child, parseXml, type Node } from './xml.ts';

export interface Qml extends ScaleRange {
  /** None if the file has labels only. */
  classes?: Classes;
  labels: Rule<LabelSettings>[];
  opacity: number;
  /** Symbol layers are drawn in the order of their levels. */
  hasLevels: boolean;
  /** Features are labelled although they have no symbol. */
  isLabelsOnly: boolean;
  /** QGIS fills what lies outside the polygons. */
  isInverted: boolean;
  clusters: boolean;
  referenceScale?: number;
}

const ITS_SYMBOLS = { en: 'the plain symbols inside it', ja: '内側の通常のシンボル' };
const SUBSTITUTES = new Map([
  ['pointCluster', { en: "the map's own clusters", ja: '標準のクラスター' }],
  ['invertedPolygonRenderer', { en: 'outlines', ja: '輪郭線' }],
]);

function opacityOf(root: Node): number {
  const stated = (name: string) => numberOf(child(root, name)?.text);
  const forms = [
    stated('layerOpacity'),
    1 - stated('layerTransparency') / 100,
    stated('transparencyLevelInt') / 255,
  ];

  return clamp(forms.find(Number.isFinite) ?? 1, 0, 1);
}

/** Before QGIS 3, "minimum" was the smaller denominator. */
function rangeOf({ attributes }: Node): ScaleRange {
  if (attributes.hasScaleBasedVisibilityFlag !== '1') return {};

  return {
    minScale: numberOf(attributes.minScale ?? attributes.maximumScale) || 0,
    maxScale: numberOf(attributes.maxScale ?? attributes.minimumScale) || 0,
  };
}

function noteOmissions(root: Node, renderer: Node | undefined, notes: Notes): void {
  const isBlended = ['blendMode', 'featureBlendMode'].some(
    (name) => numberOf(child(root, name)?.text) > 0,
  );
  const hasDiagrams = root.children.some(
    (one) =>
      one.name.endsWith('DiagramRenderer') &&
      child(one, 'DiagramCategory')?.attributes.enabled === '1',
  );

  if (isBlended) notes.leftOut({ en: 'the blending mode', ja: '混合モード' });
  if (hasDiagrams) notes.leftOut({ en: 'the diagram', ja: 'ダイアグラム' });
  if (renderer?.attributes.enableorderby === '1')
    notes.leftOut({ en: 'the drawing order of features', ja: '地物の描画順序' });
  if (child(renderer, 'effect')?.attributes.enabled === '1')
    notes.leftOut({ en: "the layer's draw effect", ja: 'レイヤーの描画エフェクト' });
  for (const name of ['rotation', 'sizescale'])
    if (child(renderer, name)?.attributes.field) notes.leftOut(name);
}

/** `kind` is that of most of the features. Throws if the style cannot be used at all. */
export function readQml(text: string, kind: number, reading: Reading): Qml {
  const { notes } = reading;
  const root = parseXml(text, 'qgis');
  let renderer = child(root, 'renderer-v2') ?? modernised(root, kind, notes);
  const wrappers: string[] = [];

  noteOmissions(root, renderer, notes);
  for (let inner; (inner = child(renderer, 'renderer-v2')); renderer = inner) {
    const { type = '' } = renderer!.attributes;

    wrappers.push(type);
    notes.drawnAs(type, SUBSTITUTES.get(type) ?? ITS_SYMBOLS);
  }

  const labels = labelRulesOf(root, reading);
  const { type = '', symbollevels, referencescale } = renderer?.attributes ?? {};
  if (!renderer && labels.length === 0) {
    throw new KasugaiError('invalidData', {
      en: 'It has no symbols or labels for a vector layer.',
      ja: 'ベクターレイヤーのシンボルもラベルも含まれていません。',
    });
  }

  return {
    ...rangeOf(root),
    classes: renderer && readClasses(renderer, reading),
    labels,
    opacity: opacityOf(root),
    hasLevels: symbollevels === '1' || type.startsWith('Rule'),
    isLabelsOnly: type === 'nullSymbol',
    isInverted: wrappers.includes('invertedPolygonRenderer'),
    clusters: wrappers.includes('pointCluster'),
    referenceScale: numberOf(referencescale) > 0 ? numberOf(referencescale) : undefined,
  };
}
