import assert from 'node:assert/strict';
import { test } from 'node:test';
import { feature, line, point, polygon, ring } from '../support.js';
import {
  categorized,
  fill,
  labelSettings,
  marker,
  openStyled,
  qgis,
  renderer,
  single,
  tag,
} from './qml.js';

const FEATURES = [
  feature(point(0, 0), { name: 'Well', n: 1.234 }),
  feature(line([0, 0], [5, 5]), { name: 'Road', n: 2 }),
  feature(polygon(ring(0, 0, 1, 1)), { name: 'Park', n: 3 }),
];
const DOTS = single(marker({ size: 8 }));
const simple = (...settings) => tag('labeling', { type: 'simple' }, labelSettings(...settings));
const texts = (markers) => markers.map(({ label }) => label).filter(Boolean);

test('labels take their field, font, colour and buffer, on every kind of geometry', async () => {
  const style = {
    fieldName: 'name',
    fontSize: 12,
    fontFamily: 'Meiryo',
    fontWeight: 75,
    textColor: '255,0,0,255',
    textOpacity: 0.2,
  };
  const buffer = tag('text-buffer', {
    bufferDraw: 1,
    bufferSize: 3,
    bufferSizeUnits: 'Pixel',
    bufferColor: '0,0,255,255',
  });
  const { markers } = await openStyled(FEATURES, DOTS + simple(style, buffer));

  assert.deepEqual(texts(markers()), ['Well', 'Road', 'Park']);
  assert.deepEqual(markers()[2].lettering, {
    font: '700 16px "Meiryo"',
    size: 16,
    color: '#ff000033',
    halo: { color: '#0000ff', width: 3 },
  });
  assert.deepEqual(texts(markers(1000, { label: 'n' })), ['1.234', '2', '3']);
});

test('a QML without labels, or with them switched off, shows none', async () => {
  for (const qml of [
    qgis(DOTS),
    qgis(DOTS + simple({ fieldName: 'name' }), { labelsEnabled: 0 }),
  ]) {
    assert.deepEqual(texts((await openStyled(FEATURES, qml)).markers()), []);
  }
});

test('rules choose labels by filter and scale, from fields or expressions', async () => {
  const near = tag('rendering', { scaleVisibility: 1, scaleMin: 0, scaleMax: 5000 });
  const rules = [
    tag(
      'rule',
      { filter: 'n > 2' },
      labelSettings({ fieldName: `name || '!'`, isExpression: 1 }, near),
    ),
    tag(
      'rule',
      { filter: 'ELSE', scalemindenom: 2000 },
      labelSettings({ fieldName: 'n' }, tag('text-format', { formatNumbers: 1, decimals: 1 })),
    ),
  ];
  const { markers } = await openStyled(
    FEATURES,
    renderer('nullSymbol', []) + tag('labeling', { type: 'rule-based' }, tag('rules', {}, rules)),
  );

  assert.deepEqual(
    [1000, 3000, 9000].map((scale) => texts(markers(scale))),
    [['Park!'], ['1.2', '2.0', 'Park!'], ['1.2', '2.0']],
  );
  assert.ok(markers(3000).every(({ pin, glyph }) => !pin && !glyph));
});

test('a feature that is not drawn has no label', async () => {
  const classes = ['Road', 'Park'].map((value) => [fill('#000'), { value }]);
  const { markers } = await openStyled(
    FEATURES,
    categorized('name', classes) + simple({ fieldName: 'name' }),
  );

  assert.deepEqual(texts(markers(1000, { hidden: ['Road'] })), ['Park']);
});

test('reads the labels of QGIS 1 and 2', async () => {
  const values = {
    enabled: true,
    fieldName: 'name',
    fontSize: 9,
    textColorR: 1,
    textColorG: 2,
    textColorB: 3,
  };
  const properties = Object.entries(values).map(([key, value]) =>
    tag('property', { key: `labeling/${key}`, value }),
  );
  const attributes = [
    tag('label', { fieldname: 'name' }),
    tag('size', { value: 9 }),
    tag('color', { red: 1, green: 2, blue: 3 }),
  ];

  for (const labels of [
    tag('customproperties', {}, properties),
    tag('label', {}, 1) + tag('labelattributes', {}, attributes),
  ]) {
    const [{ label, lettering }] = (await openStyled(FEATURES, DOTS + labels)).markers();

    assert.deepEqual(
      [label, lettering.size, lettering.color, lettering.halo],
      ['Well', 12, '#010203', undefined],
    );
  }
});

test('a missing field, a background and a curved placement are reported', async () => {
  const parts = [tag('background', { shapeDraw: 1 }), tag('placement', { placement: 3 })];
  const { warnings } = await openStyled(
    [FEATURES[0]],
    DOTS + simple({ fieldName: 'nome' }, ...parts),
  );

  assert.match(
    warnings.join('\n'),
    /background of labels.*\n.*follows its feature.*\n.*No field "nome". Did you mean "name"/,
  );
});
