/** Finds a layer's label settings, in any of the three places where QGIS has kept them. */
import type { ScaleRange } from '../../../scale.ts';
import { numberOf } from '../../values.ts';
import {
  optionsOf,
  overridesOf,
  type Overrides,
  type Reading,
  type Values,
} from './data-defined.ts';
import type { Expression } from './expressions.ts';
import { MAP_UNITS, METERS } from './notes.ts';
import { channelsOf } from './old-symbology.ts';
import { readRules, type Rule } from './rules.ts';
import { child, childrenOf, type Node } from './xml.ts';

export interface LabelSettings extends ScaleRange {
  text: Expression;
  values: Values;
  overrides: Overrides;
}

const PARTS = /^(text-style|text-format|text-buffer|background|shadow|placement|rendering)$/;
const OVERRIDABLE = /^(Show|Size|Color|Bold|Italic|BufferDraw|BufferSize|BufferColor)$/;
/** Parallel to the line, curved, free, and curved along the perimeter. */
const TURNED = /^[2357]$/;

/** QGIS 3 and later, and the rule-based labels of QGIS 2. */
function fromElement(settings: Node): Values {
  const parts = [...settings.children, ...(child(settings, 'text-style')?.children ?? [])];

  return Object.assign(
    {},
    ...parts.filter(({ name }) => PARTS.test(name)).map((part) => part.attributes),
  ) as Values;
}

/** QGIS 1.5 to 2.18. */
function fromProperties(root: Node): Values | undefined {
  const custom = child(root, 'customproperties');
  const pairs = childrenOf(custom, 'property').map(
    ({ attributes: { key = '', value } }) => [key, value] as const,
  );
  const values: Values = Object.fromEntries(
    [...pairs, ...Object.entries(optionsOf(child(custom, 'Option')))]
      .filter(([key]) => key.startsWith('labeling/'))
      .map(([key, value]) => [key.slice('labeling/'.length), value]),
  );
  const color = (name: string) => ['R', 'G', 'B'].map((channel) => values[name + channel]).join();

  return values.enabled === 'true'
    ? {
        bufferDraw: String(numberOf(values.bufferSize) > 0),
        ...values,
        textColor: color('textColor'),
        bufferColor: color('bufferColor'),
      }
    : undefined;
}

/** The first labelling engine of QGIS 1. */
function fromAttributes(root: Node): Values | undefined {
  const part = (name: string) => child(root, 'labelattributes', name)?.attributes ?? {};
  if (child(root, 'label')?.text.trim() !== '1') return undefined;

  return {
    fieldName: part('label').fieldname,
    fontFamily: part('family').name,
    fontSize: part('size').value,
    fontSizeInMapUnits: String(part('size').units === 'mu'),
    fontBold: part('bold').on,
    fontItalic: part('italic').on,
    textColor: channelsOf(part('color')),
    bufferDraw: part('bufferenabled').on,
    bufferColor: channelsOf(part('buffercolor')),
    bufferSize: String(2 * numberOf(part('buffersize').value)),
    bufferSizeUnits: 'Point',
    scaleVisibility: root.attributes.scaleBasedLabelVisibilityFlag,
    scaleMin: root.attributes.minLabelScale,
    scaleMax: root.attributes.maxLabelScale,
  };
}

const isOn = (value = '') => /^(1|true)$/.test(value);

function labelOf(
  values: Values | undefined,
  settings: Node | undefined,
  reading: Reading,
): LabelSettings | undefined {
  if (!values?.fieldName || /^(0|false)$/.test(values.drawLabels ?? '')) return undefined;

  const { expressions, notes } = reading;
  const unit = (stated: string | undefined, inMapUnits: string | undefined, usual: string) =>
    stated ?? (isOn(inMapUnits) ? 'MapUnit' : usual);
  const hasRange = isOn(values.scaleVisibility);
  const sizeUnit = unit(values.fontSizeUnit, values.fontSizeInMapUnits, 'Point');

  if (sizeUnit === 'MapUnit') notes.drawnAs(MAP_UNITS, METERS);
  if (isOn(values.shapeDraw)) notes.leftOut({ en: 'the background of labels', ja: 'ラベルの背景' });
  if (isOn(values.shadowDraw)) notes.leftOut({ en: 'the shadow of labels', ja: 'ラベルの影' });
  if (numberOf(values.rotationAngle ?? values.angleOffset)) {
    notes.leftOut({ en: 'the rotation of labels', ja: 'ラベルの回転' });
  }
  if (TURNED.test(values.placement ?? '')) {
    notes.drawnAs(
      { en: 'a label that follows its feature', ja: '地物に沿うラベル' },
      { en: 'a level one', ja: '水平のラベル' },
    );
  }

  return {
    minScale: (hasRange && numberOf(values.scaleMax)) || 0,
    maxScale: (hasRange && numberOf(values.scaleMin)) || 0,
    text: expressions.of(values.fieldName, !isOn(values.isExpression)),
    overrides: overridesOf(child(settings, 'dd_properties'), {}, OVERRIDABLE, reading),
    values: {
      ...values,
      fontSize_unit: sizeUnit,
      fontSize_map_unit_scale: values.fontSizeMapUnitScale,
      bufferSize_unit: unit(values.bufferSizeUnits, values.bufferSizeInMapUnits, 'MM'),
    },
  };
}

export function labelRulesOf(root: Node, reading: Reading): Rule<LabelSettings>[] {
  if (root.attributes.labelsEnabled === '0') return [];

  const labeling = child(root, 'labeling');
  const stated = (parent: Node | undefined) => {
    const settings = child(parent, 'settings');

    return settings && labelOf(fromElement(settings), settings, reading);
  };
  if (labeling?.attributes.type === 'rule-based') {
    return readRules(child(labeling, 'rules'), reading.expressions, stated);
  }

  const payload =
    stated(labeling) ?? labelOf(fromProperties(root) ?? fromAttributes(root), undefined, reading);

  return payload ? [{ isElse: false, isActive: true, payload, children: [] }] : [];
}
