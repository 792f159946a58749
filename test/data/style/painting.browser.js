import { expect } from 'chai';
import { render } from 'lit';
import { swatch } from '../../../src/elements/map/screen/swatch.ts';
import { spriteOf } from '../../../src/glyph.ts';
import { feature, line, point, polygon, styled } from '../support.js';
import { at, BLUE, box, expectNear, GREEN, paint, RED, SIZE, TILE } from '../tile-support.js';
import {
  categorized,
  embedded,
  fill,
  layer,
  marker,
  openStyled,
  pen,
  ruled,
  single,
  stroke,
  symbol,
  tag,
} from './qml.js';

const NEXT_TILE = [TILE[0], TILE[1] + 1, TILE[2]];
const LEVEL_LINE = line(at(10, 100), at(1000, 100));
const range = (length) => Array.from({ length }, (_, place) => place);

async function painted(content, body, style) {
  const { engine, warnings } = await openStyled(content, body);
  const [here, next] = [
    await paint(engine, [styled('a', style)]),
    await paint(engine, [styled('a', style)], NEXT_TILE),
  ];

  return {
    ...here,
    warnings,
    /** Whether each pixel of a row is painted, over two tiles. */
    row: (y) => [here, next].flatMap(({ alpha }) => range(SIZE).map((x) => alpha(x, y) > 127)),
  };
}

/** The columns at which paint begins. */
const startsIn = (row) => range(row.length).filter((x) => row[x] && row[x - 1] === false);
const gapsIn = (row) =>
  startsIn(row)
    .map((x, place, all) => x - all[place - 1])
    .slice(1);

/** A marker's pixels, by their place from its centre. */
async function drawn(one) {
  const { markers, warnings } = await openStyled(point(0, 0), single(one));
  const sprite = spriteOf(markers()[0].glyph, 1);
  const middle = sprite.width / 2;

  return {
    warnings,
    pixel: (x, y) => [...sprite.getContext('2d').getImageData(middle + x, middle + y, 1, 1).data],
  };
}

describe('QML symbols in tiles', () => {
  for (const [name, side] of [
    ['large', 100],
    ['small', 8],
  ]) {
    it(`colour ${name} polygons by class, and leave out hidden ones`, async () => {
      const features = ['a', 'b', 'c'].map((v, place) =>
        feature(polygon(box(place * 120, 0, place * 120 + side, side)), { v }),
      );
      const body = categorized('v', [
        [fill('255,0,0'), { value: 'a' }],
        [fill('0,0,255'), { value: 'b' }],
      ]);
      const { pixel, alpha } = await painted(features, body);

      expect([pixel(4, 4), pixel(124, 4), alpha(244, 4)]).to.eql([RED, BLUE, 0]);
      expect((await painted(features, body, { hidden: ['a'] })).ink).to.be.closeTo(side * side, 1);
    });

    it(`stack the layers of a ${name} fill, under the layer's opacity`, async () => {
      const layers = ['255,0,0', '0,0,255,128'].map((color) =>
        layer('SimpleFill', { color, outline_style: 'no' }),
      );
      const { pixel } = await painted(
        polygon(box(0, 0, side, side)),
        single(symbol('fill', layers)) + tag('layerOpacity', {}, 0.4),
      );

      expectNear(pixel(4, 4), [127, 0, 128, 102]);
    });
  }

  it('join cased lines where symbol levels are on, and not otherwise', async () => {
    const roads = [LEVEL_LINE, line(at(100, 0), at(100, 200))];
    const cased = symbol('line', [pen('255,0,0', 10), pen('0,255,0', 4, { pass: 1 })]);

    expect((await painted(roads, single(cased, { symbollevels: 1 }))).pixel(107, 100)).to.eql(
      GREEN,
    );
    expect((await painted(roads, single(cased))).pixel(107, 100)).to.eql(RED);
  });

  it('keep dashes in step from one tile to the next', async () => {
    const custom = {
      use_custom_dash: 1,
      customdash: '10;5',
      customdash_unit: 'Pixel',
      capstyle: 'flat',
    };

    for (const [values, period] of [
      [{ line_style: 'dash' }, 36],
      [custom, 30],
    ]) {
      const { row } = await painted(LEVEL_LINE, single(stroke('0,0,255', 3, values)));

      expect(gapsIn(row(100)).length).to.be.above(25);
      expect([...new Set(gapsIn(row(100)))]).to.eql([period]);
    }
  });

  it('offset a line to its right, and an outline inward whichever way it winds', async () => {
    const offset = pen('0,0,255', 2, { offset: 5, offset_unit: 'Pixel' });
    const { alpha } = await painted(LEVEL_LINE, single(symbol('line', offset)));

    expect([90, 100, 110].map((y) => alpha(50, y))).to.eql([0, 0, 255]);
    for (const outline of [box(50, 50, 200, 200), box(50, 50, 200, 200).reverse()]) {
      expect(
        startsIn((await painted(polygon(outline), single(symbol('fill', offset)))).row(100)),
      ).to.eql([58, 188]);
    }
  });

  it('put markers along a line, turned with it, or at its ends and middle', async () => {
    const tick = marker({
      name: 'line',
      size: 10,
      outline_style: 'solid',
      outline_width: 2,
      outline_width_unit: 'Pixel',
    })('tick');
    const marked = (values, geometry = LEVEL_LINE) =>
      painted(
        geometry,
        single(
          symbol(
            'line',
            layer('MarkerLine', { interval: 25, interval_unit: 'Pixel', ...values }, tick),
          ),
        ),
      );

    expect(startsIn((await marked({})).row(107))).to.eql(range(20).map((step) => 8 + step * 50));
    expect(
      startsIn((await marked({ placements: 'FirstVertex|LastVertex|CentralPoint' })).row(107)),
    ).to.eql([8, 503, 998]);
    expect((await marked({}, line(at(100, 50), at(100, 400)))).alpha(107, 100)).to.equal(255);
  });

  it('keep hatches and patterns in step from one tile to the next', async () => {
    const pixels = (name, value) => ({ [name]: value, [`${name}_unit`]: 'Pixel' });
    const dots = layer(
      'PointPatternFill',
      { ...pixels('distance_x', 15), ...pixels('distance_y', 2) },
      marker({ name: 'square', size: 4 })('dot'),
    );
    const slanted = layer(
      'LinePatternFill',
      { angle: 30, ...pixels('distance', 10) },
      stroke('0,0,255', 2)('line'),
    );

    for (const [one, period] of [
      [fill('0,0,255', { style: 'b_diagonal' }), 16],
      [symbol('fill', slanted), 40],
      [symbol('fill', dots), 30],
    ]) {
      const gaps = gapsIn((await painted(polygon(box(-9, 0, 1100, 200)), single(one))).row(100));

      expect(gaps.length).to.be.above(20);
      for (const gap of gaps) expect(gap).to.be.closeTo(period, 1);
    }
  });

  it('mark the middle of a polygon once', async () => {
    const centroid = layer(
      'CentroidFill',
      {},
      marker({ name: 'square', size: 10, color: '255,0,0' })('mark'),
    );
    const coordinates = [[box(0, 0, 200, 200)], [box(300, 0, 350, 50)]];
    const { pixel, ink } = await painted(
      { type: 'MultiPolygon', coordinates },
      single(symbol('fill', centroid)),
    );

    expect(pixel(100, 100)).to.eql(RED);
    expect(ink).to.be.closeTo(400, 2);
  });

  it('paint a crowd of points with their markers, later ones on top', async () => {
    const square = (color) => marker({ name: 'square', size: 10, color });
    const crowd = [
      ...Array(2001).fill(feature(point(...at(100, 100)), { v: 1 })),
      feature(point(...at(110, 100)), { v: 2 }),
    ];
    const { pixel, ink } = await painted(
      crowd,
      ruled([{ symbol: square('255,0,0'), filter: 'v' }]),
    );
    const both = await painted(
      crowd,
      categorized('v', [
        [square('255,0,0'), { value: 1 }],
        [square('0,0,255'), { value: 2 }],
      ]),
    );

    expect([pixel(91, 91), ink]).to.eql([RED, 600]);
    expect([both.pixel(99, 100), both.pixel(100, 100)]).to.eql([RED, BLUE]);
  });
});

describe('QML markers', () => {
  const svg = (body, values) =>
    marker(
      {
        name: embedded(`<?xml version="1.0"?><svg viewBox="10 10 20 20">${body}</svg>`),
        size: 40,
        ...values,
      },
      'SvgMarker',
    );

  it('have their shape, angle and anchor', async () => {
    const triangle = { name: 'triangle', size: 40, color: '255,0,0' };
    const covers = async (values, places) => {
      const { pixel } = await drawn(marker({ ...triangle, ...values }));

      return places.map((place) => pixel(...place)[3] > 0);
    };

    expect(
      await covers({}, [
        [-15, 15],
        [-15, -15],
      ]),
    ).to.eql([true, false]);
    expect(
      await covers({ angle: 90 }, [
        [-15, -15],
        [15, 15],
      ]),
    ).to.eql([true, false]);
    expect(
      await covers({ vertical_anchor_point: 2 }, [
        [0, -30],
        [0, 5],
      ]),
    ).to.eql([true, false]);
  });

  it("draw an SVG's shapes, classes and transforms, in the symbol's colours", async () => {
    const { pixel, warnings } = await drawn(
      svg(
        `<style>.a, .b { fill: lime }</style><defs><rect id="r" width="10" height="10"/></defs>
        <use href="#r" x="10" y="10" fill="param(fill) #000"/>
        <g transform="translate(20 10)" class="b"><path d="M0 0h10v10H0z"/></g>
        <circle cx="15" cy="25" r="4" style="fill:blue"/><rect x="20" y="20" width="9" height="9" fill="none"/>`,
        { color: '255,0,0' },
      ),
    );

    expect([pixel(-10, -10), pixel(10, -10), pixel(-10, 10), pixel(10, 10)[3]]).to.eql([
      RED,
      GREEN,
      BLUE,
      0,
    ]);
    expect(warnings).to.eql([]);
  });

  it('say what of an SVG they leave out, and become circles without their image', async () => {
    const linked = await drawn(svg('<script>window.ran = 1</script><image href="a.png"/>'));
    const missing = await drawn(
      marker({ name: 'C:\\icons\\bus.svg', size: 20, color: '0,0,255' }, 'SvgMarker'),
    );

    expect([window.ran, linked.warnings]).to.eql([
      undefined,
      ['Style: "image" in an SVG is left out.'],
    ]);
    expect(missing.pixel(0, 0)).to.eql(BLUE);
    expect(missing.warnings[0]).to.include('"bus.svg"');
  });

  it('may be raster images', async () => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 4, height: 2 });
    Object.assign(canvas.getContext('2d'), { fillStyle: 'blue' }).fillRect(0, 0, 4, 2);
    const imageFile = `base64:${canvas.toDataURL().split(',')[1]}`;
    const { pixel } = await drawn(marker({ imageFile, size: 40 }, 'RasterMarker'));

    expect([pixel(15, 5), pixel(15, 15)[3]]).to.eql([BLUE, 0]);
  });
});

describe('swatches', () => {
  /** Whether each CSS pixel of the swatch's middle row is painted. */
  async function middleRow(geometry, one) {
    const holder = document.createElement('div');
    render(swatch((await openStyled(geometry, single(one))).legend()[0]), holder);
    const canvas = holder.querySelector('canvas');
    const { data } = canvas.getContext('2d').getImageData(0, canvas.height / 2, canvas.width, 1);

    return range(canvas.width).map((x) => data[x * 4 + 3] > 100);
  }

  it('show dashes, hatches and sizes', async () => {
    expect(
      gapsIn(
        await middleRow(LEVEL_LINE, stroke('0,0,0', 2, { line_style: 'dot', capstyle: 'flat' })),
      ),
    ).to.eql([6, 6]);
    expect(
      gapsIn(await middleRow(polygon(box(0, 0, 9, 9)), fill('0,0,0', { style: 'vertical' }))),
    ).to.eql([7, 8]);
    for (const size of [6, 30]) {
      expect(
        (await middleRow(point(0, 0), marker({ name: 'square', size }))).filter(Boolean),
      ).to.have.length(size);
    }
  });
});
