import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createEngine } from '../../../src/data/engine.ts';
import { legendOf } from '../../../src/data/style/legend.ts';
import { withRendering } from '../../../src/data/style/rendering.ts';
import { DataFile } from '../../../src/data/readers/file.ts';
import { readDataset } from '../../../src/data/readers/reader.ts';
import {
  collection,
  feature,
  line,
  point,
  polygon,
  ring,
  sourceOf,
  STYLE,
  styled,
} from '../support.js';
import {
  byExpression,
  byField,
  categorized,
  fill,
  graduated,
  layer,
  marker,
  metersAt,
  openStyled,
  qgis,
  renderer,
  ruled,
  single,
  stroke,
  symbol,
  tag,
} from './qml.js';

const [RED, GREEN, BLUE] = ['#ff0000', '#00ff00', '#0000ff'];
const dot = (color) => marker({ color, size: 10 });
const points = (values) => values.map((v, at) => feature(point(at, 0), { v }));
const squares = (values) =>
  values.map((v, at) => feature(polygon(ring(at, 0, at + 0.9, 1)), { v }));

/** The colours of each point's marker, from the bottom up. */
function colorsOf({ markers, info }, ...view) {
  const colors = Array(info.featureCount).fill('');
  for (const { index, glyph, pin } of markers(...view))
    colors[index] = pin?.color ?? glyph.figures.map((one) => one.fill).join();

  return colors;
}

const rows = (legend) => legend.map(({ label, color, count }) => [label, color, count]);

test('categories take text, numbers and lists, and the empty one takes the rest', async () => {
  const list = ['x', 'y'].map((value) => tag('val', { value }));
  const opened = await openStyled(
    points(['a', 1, '1.0', '01', 'y', null, 'unknown']),
    categorized('v', [
      [dot(RED), { value: 'a', label: 'A' }],
      [dot(GREEN), { value: '1.000', type: 'double' }],
      [dot('255,255,0,255'), { value: '01', type: 'string', label: 'A' }],
      [dot('0,255,255'), { label: 'Listed' }, list],
      [dot(BLUE), { value: '' }],
    ]),
  );

  assert.deepEqual(colorsOf(opened), [RED, GREEN, GREEN, '#ffff00', '#00ffff', BLUE, BLUE]);
  assert.deepEqual(rows(opened.legend()), [
    ['A', RED, 1],
    ['1.000', GREEN, 2],
    ['A (2)', '#ffff00', 1],
    ['Listed', '#00ffff', 1],
    ['Other', BLUE, 2],
  ]);
  assert.ok(opened.legend().every(({ switchable }) => switchable));
  assert.equal(opened.legend().at(-1).phrase.ja, 'その他');
  assert.deepEqual(opened.warnings, []);
});

test('a range includes both bounds, the first wins, and features in a gap are reported', async () => {
  const opened = await openStyled(
    points([0, 10, '１５', 25, null, 30]),
    graduated('"v"', [
      [dot(RED), { lower: 0, upper: 10 }],
      [dot(GREEN), { lower: 10, upper: 20 }],
      [dot(BLUE), { lower: 30, upper: 'inf', render: false }],
    ]),
  );

  assert.deepEqual(colorsOf(opened), [RED, RED, GREEN, '', '', '']);
  assert.deepEqual(
    opened.legend().map(({ label }) => label),
    ['0 – 10', '10 – 20'],
  );
  assert.deepEqual(opened.warnings, [
    'Style: no class takes 2 of the 6 features, so they are not drawn.',
  ]);
});

test('a field needs no SQL, and an expression is evaluated by it', async () => {
  const classes = [[dot(RED), { value: '4' }]];
  const engine = createEngine(() => assert.fail('SQL was asked for'));
  const qml = new Blob([qgis(categorized('V', classes))]);

  await engine.load('a', sourceOf(points([4]), { qml }));
  assert.equal(engine.legend(styled('a'))[0].count, 1);
  assert.deepEqual(colorsOf(await openStyled(points([2, 4]), categorized('"v" * 2', classes))), [
    RED,
    '',
  ]);
});

test('every matching rule draws, and ELSE takes what its siblings do not', async () => {
  const opened = await openStyled(
    points([1, 2, 3, 4, 20, 99]),
    ruled([
      { filter: 'ELSE', symbol: dot('0,0,0') },
      {
        filter: '"v" < 10',
        rules: [
          { filter: 'v % 2 = 0', label: 'Even', symbol: dot(RED) },
          { filter: 'v > 2', symbol: dot(GREEN) },
          { filter: 'else', label: 'Small', symbol: dot(BLUE) },
        ],
      },
      { filter: 'v = 99', checkstate: 0, symbol: dot('9,9,9') },
    ]),
  );

  assert.deepEqual(colorsOf(opened), [BLUE, RED, GREEN, `${RED},${GREEN}`, '#000000', '']);
  assert.deepEqual(
    opened.legend().map(({ label, count }) => [label, count]),
    [
      ['Other', 1],
      ['Even', 2],
      ['v > 2', 2],
      ['Small', 1],
    ],
  );
  assert.deepEqual(colorsOf(opened, 1000, { hidden: ['Even'] }), [
    BLUE,
    '',
    GREEN,
    GREEN,
    '#000000',
    '',
  ]);
});

test('rules, the QML and the layer each have a range of scales', async () => {
  const rules = ruled([
    { scalemindenom: 1000, scalemaxdenom: 5000, symbol: dot(RED) },
    { scalemindenom: 5001, symbol: dot(BLUE) },
    { scalemaxdenom: 999, rules: [{ symbol: dot(BLUE) }] },
  ]);
  const at = (opened, style) =>
    [100, 500, 2000, 9000, 90_000].map((scale) => colorsOf(opened, scale, style)[0]);

  for (const range of [
    { minScale: 50_000, maxScale: 200 },
    { maximumScale: '5e+04', minimumScale: 200 },
  ]) {
    const opened = await openStyled(
      points([1]),
      qgis(rules, { hasScaleBasedVisibilityFlag: 1, ...range }),
    );

    assert.deepEqual(at(opened), ['', BLUE, RED, BLUE, '']);
    assert.deepEqual(at(opened, { minScale: 3000, maxScale: 600 }), ['', '', RED, '', '']);
    assert.deepEqual(
      opened.engine.scaleLimits([styled('a')]).sort((a, b) => a - b),
      [200, 999, 1000, 5000, 5001, 50_000],
    );
  }
});

test('as in QGIS, ELSE leaves alone the features of a rule that is out of range', async () => {
  const opened = await openStyled(
    points([1, 2]),
    ruled([
      { filter: 'v = 1', scalemaxdenom: 10, symbol: dot(RED) },
      { filter: 'ELSE', symbol: dot(BLUE) },
    ]),
  );

  assert.deepEqual(colorsOf(opened), ['', BLUE]);
});

test('what is not drawn is not picked', async () => {
  const { engine } = await openStyled(
    squares(['a', 'b', 'none']),
    categorized('v', [
      [fill(RED), { value: 'a' }],
      [fill(BLUE), { value: 'b' }],
    ]),
  );
  const picks = (style) =>
    [0.5, 1.5, 2.5].map(
      (longitude) =>
        engine.pick([styled('a', style)], { longitude, latitude: 0.5 }, metersAt(5000))?.index,
    );

  assert.deepEqual(picks(), [0, 1, undefined]);
  assert.deepEqual(picks({ hidden: ['a'] }), [undefined, 1, undefined]);
  assert.deepEqual(picks({ minScale: 4000 }), [undefined, undefined, undefined]);
  assert.deepEqual(picks({ minScale: 4000, viewScale: 3000 }), [0, 1, undefined]);
});

test("a feature's simplestyle wins over the QML, and a thematic style over both", async () => {
  const features = [
    feature(point(0, 0), { v: 'a' }),
    feature(point(1, 0), { v: 'a', 'marker-color': BLUE }),
  ];

  assert.deepEqual(colorsOf(await openStyled(features, single(dot(GREEN)))), [GREEN, BLUE]);
  assert.deepEqual(
    colorsOf(await openStyled(features, single(dot(GREEN)), { thematic: { colorBy: 'v' } })),
    ['#0072b2', '#0072b2'],
  );
});

test('sizes are converted from each unit', async () => {
  const diameter = async (values, scale) => {
    const { markers, warnings } = await openStyled(points([1]), single(marker(values)));

    return [+(2 * markers(scale)[0].glyph.radius).toFixed(0), warnings.length];
  };

  assert.deepEqual(await diameter({ size: 25.4, size_unit: 'MM' }), [96, 0]);
  assert.deepEqual(await diameter({ size: 36, size_unit: 'Point' }), [48, 0]);
  assert.deepEqual(await diameter({ size: 0.5, size_unit: 'Inch' }), [48, 0]);
  assert.deepEqual(
    await diameter({ size: 20, size_unit: 'RenderMetersInMapUnits' }, 2 / metersAt(1)),
    [10, 0],
  );
  assert.deepEqual(await diameter({ size: 20, size_unit: 'MapUnit' }, 0.5 / metersAt(1)), [40, 1]);
  assert.deepEqual(
    await diameter(
      { size: 20, size_unit: 'MapUnit', size_map_unit_scale: '3x:0,0,1,5.08,0,0' },
      1e7,
    ),
    [19, 1],
  );
});

test('fields, expressions and the size assistant override colours and sizes', async () => {
  const transformer = {
    t: 1,
    d: { minValue: 0, maxValue: 100, minSize: 10, maxSize: 50, scaleType: 1, nullSize: 2 },
  };
  const defined = {
    fillColor: byExpression(`CASE WHEN v > 50 THEN '0,0,255' END`),
    size: byField('v', { transformer }),
    outlineJoin: byField('v'),
  };
  const opened = await openStyled(points([25, 100, null]), single(marker({ color: RED, defined })));
  const sizes = opened
    .markers()
    .sort((a, b) => a.index - b.index)
    .map(({ glyph }) => 2 * glyph.radius);

  assert.deepEqual(colorsOf(opened), [RED, BLUE, RED]);
  assert.deepEqual(sizes, [30, 50, 2]);
  assert.deepEqual(opened.warnings, ['Style: the data-defined "outlineJoin" is left out.']);
});

test('opacity comes from the colour, the symbol and the layer, in each version', async () => {
  const body = single(symbol('marker', layer('SimpleMarker', { color: '255,0,0,102' }), 0.5));

  for (const stated of [
    tag('layerOpacity', {}, 0.6),
    tag('layerTransparency', {}, 40),
    tag('transparencyLevelInt', {}, 153),
  ]) {
    const [{ glyph, opacity }] = (await openStyled(points([1]), body + stated)).markers(1000, {
      opacity: 0.5,
    });

    assert.deepEqual([glyph.figures[0].fill, opacity], ['#ff000033', 0.3]);
  }
});

test('reads the symbols of QGIS 1, old and new', async () => {
  const old = (value, red) =>
    tag(
      'symbol',
      {},
      tag('lowervalue', {}, value),
      tag('fillcolor', { red, green: 0, blue: 9 }),
      tag('outlinecolor', { red: 1, green: 2, blue: 3 }),
      tag('outlinestyle', {}, 'SolidLine'),
      tag('fillpattern', {}, 'SolidPattern'),
    );
  const unique = tag(
    'uniquevalue',
    {},
    tag('classificationfield', {}, 'v'),
    old('a', 255),
    old('b', 0),
  );
  const continuous = tag(
    'continuoussymbol',
    {},
    tag('classificationfield', {}, 'v'),
    tag('lowestsymbol', {}, old(0, 0)),
    tag('highestsymbol', {}, old(10, 255)),
  );
  const props = Object.entries({
    color: '9,9,9,255',
    color_border: '0,0,255,255',
    width_border: 1,
  }).map(([k, v]) => tag('prop', { k, v }));

  assert.deepEqual(
    (await openStyled(squares(['b']), unique))
      .legend()
      .map(({ label, color, outline }) => [label, color, outline]),
    [
      ['a', '#ff0009', '#010203'],
      ['b', '#000009', '#010203'],
    ],
  );
  assert.deepEqual(colorsOf(await openStyled(points([-5, 99]), continuous)), [
    '#000009',
    '#ff0009',
  ]);
  assert.deepEqual(
    (
      await openStyled(
        squares([1]),
        single(symbol('fill', tag('layer', { class: 'SimpleFill' }, props))),
      )
    ).legend(),
    [{ kind: 'polygon', color: '#090909', outline: BLUE, count: 1 }],
  );
});

test('whatever is approximated is named, in both languages', async () => {
  const layers = [
    layer('GradientFill', { color: RED, gradient_color2: BLUE }),
    layer('GeometryGenerator'),
    layer('ArrowLine'),
    layer('SimpleFill', { style: 'dense3' }),
    layer('Hidden', { enabled: 0 }),
  ];
  const { info, legend } = await openStyled(
    [...squares([1]), line([0, 0], [1, 1])].map((one) => (one.geometry ? one : feature(one))),
    single(symbol('fill', layers)) + tag('blendMode', {}, 6),
  );

  for (const name of ['GradientFill', 'GeometryGenerator', 'ArrowLine', 'dense3']) {
    assert.ok(
      info.warnings.some(({ en, ja }) => en.includes(name) && ja.includes(name)),
      name,
    );
  }
  assert.match(
    info.warnings.map(({ en }) => en).join(),
    /blending mode.*another kind of geometry than 1/,
  );
  assert.equal(info.warnings.length, 6);
  assert.equal(legend()[0].color, '#800080');
});

test('a QML that cannot be used leaves the layer plain, and says why', async () => {
  const good = qgis(single(dot(BLUE)));

  for (const [qml, cause] of [
    ['<html><body>Not found</body></html>', /not a <qgis> document/],
    [good.slice(0, -30), /cut off/],
    [good.slice(0, good.indexOf('SimpleMarker')), /cut off/],
    [qgis('<a>'.repeat(200)), /nested more than 100/],
    [qgis(tag('pipe')), /no symbols or labels/],
    [qgis(renderer('heatmapRenderer', [])), /heatmapRenderer/],
    [qgis(categorized('vv', [[dot(BLUE), {}]])), /No field "vv"/],
    [qgis(ruled([{ filter: 'no_such(v)', symbol: dot(BLUE) }])), /no_such/],
  ]) {
    const opened = await openStyled(points([1]), qml);

    assert.deepEqual(colorsOf(opened), [STYLE.point.color]);
    assert.equal(opened.warnings.length, 1);
    assert.match(opened.warnings[0], cause);
    assert.match(opened.info.warnings[0].ja, /既定の表示/);
  }
});

test('a rule that cannot be evaluated is reported, and the others still draw', async () => {
  const opened = await openStyled(
    points([1]),
    ruled([
      { filter: 'no_such(v)', symbol: dot(RED) },
      { filter: 'v = 1', symbol: dot(BLUE) },
    ]),
  );

  assert.deepEqual(colorsOf(opened), [BLUE]);
  assert.match(opened.warnings.join(), /no_such\(v\) cannot be evaluated/);
});

test('styles inside a file each draw their own features, unless a QML is given', async () => {
  const file = new DataFile(
    new Blob([
      JSON.stringify(
        collection([...squares([1, 2]), feature(line([0, 0], [1, 1])), ...points([1])]),
      ),
    ]),
    new AbortController().signal,
  );
  const styles = [
    { qml: qgis(single(fill(RED))), first: 0, end: 2 },
    { qml: qgis(single(stroke(GREEN, 2)) + tag('layerOpacity', {}, 0.2)), first: 2, end: 3 },
  ];
  const plain = { ...(await readDataset('geojson', file, {})), styles };
  const legend = async (inputs) =>
    rows(legendOf({ key: 'a', style: STYLE, dataset: await withRendering(plain, inputs) }));

  assert.deepEqual(await legend({}), [
    [undefined, RED, 2],
    [undefined, '#00ff0033', 1],
    [undefined, STYLE.point.color, 1],
  ]);
  assert.deepEqual(await legend({ qml: qgis(single(fill(BLUE))) }), [[undefined, BLUE, 4]]);
});

test('any category comes back with its own label, colour and features', async () => {
  const text = fc
    .string({ unit: 'grapheme', minLength: 1 })
    .filter((one) => one === one.trim() && !/\p{C}/u.test(one));
  const byte = fc.integer({ min: 0, max: 255 });
  const classes = fc.uniqueArray(fc.tuple(text, fc.tuple(byte, byte, byte)), {
    selector: ([value]) => value,
    minLength: 1,
  });

  await fc.assert(
    fc.asyncProperty(classes, async (all) => {
      const opened = await openStyled(
        points(all.map(([value]) => value)),
        categorized(
          'v',
          all.map(([value, rgb]) => [dot(rgb.join()), { value, type: 'string' }]),
        ),
      );
      const expected = all.map(([value, rgb]) => [
        value,
        `#${Buffer.from(rgb).toString('hex')}`,
        1,
      ]);

      assert.deepEqual(rows(opened.legend()), expected);
      assert.deepEqual(
        colorsOf(opened),
        expected.map(([, color]) => color),
      );
    }),
    { seed: 7, numRuns: 60 },
  );
});

test('odd values in any symbol layer never fail the layer, nor make a size that is not finite', async () => {
  const types =
    'SimpleMarker EllipseMarker FontMarker SvgMarker SimpleLine MarkerLine HashLine SimpleFill LinePatternFill PointPatternFill SVGFill CentroidFill'.split(
      ' ',
    );
  const keys =
    'size size_unit size_map_unit_scale angle offset name color style line_style line_width outline_width interval distance distance_x displacement_x customdash use_custom_dash placement width'.split(
      ' ',
    );
  const values = fc.dictionary(
    fc.constantFrom(...keys),
    fc.constantFrom(
      '',
      '0',
      '1',
      '-3',
      '1e308',
      '1e-9',
      'nan',
      '0;0',
      '1,2',
      'MapUnit',
      'dash',
      'cross',
      'constructor',
    ),
  );
  const kind = fc.constantFrom('marker', 'line', 'fill');
  const inner = fc
    .tuple(kind, fc.constantFrom(...types), values)
    .map(([type, ...stated]) => symbol(type, layer(...stated))('inner'));

  await fc.assert(
    fc.asyncProperty(kind, fc.constantFrom(...types), values, inner, async (type, ...stated) => {
      const { legend, markers } = await openStyled(
        [...points([1]), ...squares([1])],
        single(symbol(type, layer(...stated))),
      );

      JSON.stringify([legend(), markers()], (key, value) => {
        assert.ok(typeof value !== 'number' || Number.isFinite(value), key);
        assert.doesNotMatch(String(typeof value === 'string' && value), /NaN|Infinity/);

        return value;
      });
    }),
    { seed: 11, numRuns: 400 },
  );
});
