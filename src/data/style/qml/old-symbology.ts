/** Rewrites the renderers of QGIS 1, which it kept beside the new ones until 2.0, as new ones. */
import { LINE, POINT } from '../../geometry/shapes.ts';
import { numberOf } from '../../values.ts';
import type { Values } from './data-defined.ts';
import type { Notes } from './notes.ts';
import { child, childrenOf, node, type Node } from './xml.ts';

const PENS: Values = {
  NoPen: 'no',
  DashLine: 'dash',
  DotLine: 'dot',
  DashDotLine: 'dash dot',
  DashDotDotLine: 'dash dot dot',
};
const BRUSHES: Values = {
  NoBrush: 'no',
  HorPattern: 'horizontal',
  VerPattern: 'vertical',
  CrossPattern: 'cross',
  BDiagPattern: 'b_diagonal',
  FDiagPattern: 'f_diagonal',
  DiagCrossPattern: 'diagonal_x',
};
const CONTINUOUS_STEPS = 10;

const textIn = (parent: Node | undefined, name: string) => child(parent, name)?.text.trim() ?? '';

/** A colour that is written as three attributes. */
export const channelsOf = ({ red = '0', green = '0', blue = '0' }: Values = {}) =>
  [red, green, blue].join();

function symbolOf(old: Node, name: string, kind: number): Node {
  const [, source, shape = 'circle'] = /^(hard|svg):(.*)/s.exec(textIn(old, 'pointsymbol')) ?? [];
  const brush = textIn(old, 'fillpattern');
  const values: Values = {
    color: channelsOf(child(old, 'fillcolor')?.attributes),
    style: BRUSHES[brush] ?? /^dense\d/i.exec(brush)?.[0].toLowerCase(),
    outline_color: channelsOf(child(old, 'outlinecolor')?.attributes),
    outline_style: PENS[textIn(old, 'outlinestyle')],
    outline_width: textIn(old, 'outlinewidth'),
    name: shape,
    size: textIn(old, 'pointsize'),
    size_unit: textIn(old, 'pointsizeunits') === 'mapunits' ? 'MapUnit' : 'MM',
    size_expression:
      textIn(old, 'scaleclassificationfieldname') &&
      `${textIn(old, 'pointsize')} * sqrt(abs("${textIn(old, 'scaleclassificationfieldname')}"))`,
    angle_expression: textIn(old, 'rotationclassificationfieldname'),
  };
  const marker = source === 'svg' ? 'SvgMarker' : 'SimpleMarker';
  const [type, layer] =
    kind === POINT
      ? ['marker', marker]
      : kind === LINE
        ? ['line', 'SimpleLine']
        : ['fill', 'SimpleFill'];
  const props = Object.entries(values).map(([k, v]) => node('prop', { k, v }));

  return node('symbol', { name, type }, [node('layer', { class: layer }, props)]);
}

/** A continuous colour scale as symbols for equal ranges, the outer two without an end. */
function stepsOf(renderer: Node, kind: number): Node[] {
  const [low, high] = ['lowestsymbol', 'highestsymbol'].map((end) =>
    child(renderer, end, 'symbol'),
  );
  const colorName = kind === LINE ? 'outlinecolor' : 'fillcolor';
  const between = (read: (end?: Node) => string | undefined, share: number) =>
    String(+(numberOf(read(low)) * (1 - share) + numberOf(read(high)) * share).toPrecision(6));
  const valueAt = (step: number) =>
    between((end) => textIn(end, 'lowervalue'), step / CONTINUOUS_STEPS);
  const text = (name: string, value: string) => ({ ...node(name), text: value });

  return Array.from({ length: CONTINUOUS_STEPS }, (_, step) => {
    const channels = ['red', 'green', 'blue'].map((channel): [string, string] => [
      channel,
      between((end) => child(end, colorName)?.attributes[channel], step / (CONTINUOUS_STEPS - 1)),
    ]);

    return node('symbol', {}, [
      text('lowervalue', step === 0 ? '-inf' : valueAt(step)),
      text('uppervalue', step === CONTINUOUS_STEPS - 1 ? 'inf' : valueAt(step + 1)),
      text('label', `${valueAt(step)} – ${valueAt(step + 1)}`),
      text('fillpattern', 'SolidPattern'),
      node(colorName, Object.fromEntries(channels)),
      ...(low?.children ?? []),
    ]);
  });
}

/** An old symbol serves every kind of geometry, so `kind` says which is wanted. */
export function modernised(root: Node, kind: number, notes: Notes): Node | undefined {
  const old = root.children.find(({ name }) =>
    /^((single|graduated|continuous)symbol|uniquevalue)$/.test(name),
  );
  if (!old) return undefined;

  const isContinuous = old.name === 'continuoussymbol';
  const symbols = isContinuous ? stepsOf(old, kind) : childrenOf(old, 'symbol');
  const field = textIn(old, 'classificationfield');
  // Early versions give the field's number there.
  const attr = /^\d+$/.test(field) ? textIn(root, 'classificationattribute') : field;
  const classes = (name: string) =>
    symbols.map((symbol, at) => {
      const [lower, upper] = [textIn(symbol, 'lowervalue'), textIn(symbol, 'uppervalue')];

      return node(name, {
        symbol: String(at),
        label: textIn(symbol, 'label'),
        value: lower,
        lower,
        upper,
      });
    });
  const type = { singlesymbol: 'singleSymbol', uniquevalue: 'categorizedSymbol' }[old.name];

  if (isContinuous) {
    notes.drawnAs(old.name, {
      en: `${CONTINUOUS_STEPS} ranges`,
      ja: `${CONTINUOUS_STEPS} 段階の色分け`,
    });
  }

  return node('renderer-v2', { type: type ?? 'graduatedSymbol', attr }, [
    node('categories', {}, classes('category')),
    node('ranges', {}, classes('range')),
    node(
      'symbols',
      {},
      symbols.map((symbol, at) => symbolOf(symbol, String(at), kind)),
    ),
  ]);
}
