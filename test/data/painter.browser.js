import { expect } from 'chai';
import { feature, line, open, point, polygon, ring, sourceOf, styled } from './support.js';
import { at, BLACK, BLUE, box, expectNear, GREEN, paint, RED, SIZE, TILE } from './tile-support.js';

async function painted(content, style, tile) {
  return paint((await open(content)).engine, [styled('a', style)], tile);
}

describe('painted tiles', () => {
  it('show holes and every part, whichever way the rings wind', async () => {
    for (const hole of [box(50, 50, 100, 100), box(50, 50, 100, 100).reverse()]) {
      const coordinates = [[box(10, 10, 200, 200), hole], [box(150, 150, 300, 250).reverse()]];
      const { pixel, alpha } = await painted({ type: 'MultiPolygon', coordinates });

      expect([pixel(20, 20), pixel(175, 175), pixel(280, 240)]).to.eql([GREEN, GREEN, GREEN]);
      expect([alpha(75, 75), alpha(20, 490)]).to.eql([0, 0]);
    }
  });

  it('are null where nothing shows, and hold no points that have pins', async () => {
    const { engine } = await open([point(...at(9, 9)), line(at(-900, 200), at(200, -900))]);

    expect(await engine.paint([styled('a')], ...TILE)).to.equal(null);
  });

  it('give a CSS pixel two pixels, and leave no dark fringe for WebGL to blend in', async () => {
    const { pixel } = await painted(line(at(0, 100), at(500, 100)), { line: { width: 3 } });

    expect([96, 97, 102, 103].map((y) => pixel(50, y))).to.eql([
      [0, 0, 255, 0],
      BLUE,
      BLUE,
      [0, 0, 255, 0],
    ]);
  });

  it('follow simplestyle, and the layer where it is not valid', async () => {
    const styles = [
      { fill: 'f00' },
      { fill: 'rgba(0, 0, 255, 0.2)' },
      { fill: 'hsl(0, 100%, 50%)', 'fill-opacity': '0.4' },
      { fill: 'nonsense', 'fill-opacity': 7 },
      { stroke: 'blue', 'stroke-width': 4 },
    ];
    const { pixel } = await painted(
      styles.map((own, place) => feature(polygon(box(place * 100, 10, place * 100 + 80, 90)), own)),
    );

    [RED, [0, 0, 255, 51], [255, 0, 0, 102], GREEN, GREEN].forEach((color, place) =>
      expectNear(pixel(place * 100 + 40, 50), color),
    );
    expect(pixel(402, 50)).to.eql(BLUE);
  });

  for (const [name, size] of [
    ['large', 100],
    ['small', 8],
  ]) {
    it(`blend ${name} translucent features in file order`, async () => {
      const square = (left, fill) =>
        feature(polygon(box(left, 20, left + size, 20 + size)), { fill });
      const { pixel } = await painted([square(20, 'red'), square(20 + size / 2, 'blue')], {
        polygon: { fillOpacity: 0.5 },
      });

      expectNear(pixel(21, 22), [255, 0, 0, 128]);
      expectNear(pixel(19 + size, 22), [85, 0, 170, 191]);
    });

    it(`draw a ${name} polygon's outline over its fill`, async () => {
      const { pixel, ink } = await painted(polygon(box(20, 20, 20 + size, 20 + size)), {
        polygon: { strokeWidth: 1 },
      });

      expect([19, 20, 21].map((x) => pixel(x, 24))).to.eql([BLACK, BLACK, GREEN]);
      expect(ink).to.be.closeTo((size + 2) ** 2, 2);
    });

    it(`carry a ${name} line's stroke over the edge from the next tile`, async () => {
      const { alpha } = await painted(line(at(-2, 20), at(-2, 20 + size)), { line: { width: 4 } });

      expect([alpha(0, 24), alpha(1, 24), alpha(2, 24)]).to.eql([255, 255, 0]);
    });
  }

  it('stack layers from the top down, each with its opacity', async () => {
    const { engine } = await open(polygon(box(0, 0, 100, 100)));
    await engine.load('b', sourceOf(polygon(box(50, 0, 200, 100))));
    const top = styled('b', { polygon: { fill: 'red' }, opacity: 0.5 });
    const { pixel } = await paint(engine, [top, styled('a')]);

    expectNear(pixel(75, 50), [128, 128, 0, 255]);
    expectNear(pixel(150, 50), [255, 0, 0, 128]);
    expect((await paint(engine, [styled('a')])).pixel(75, 50)).to.eql(GREEN);
  });

  it('follow a change of style or of data', async () => {
    const { engine } = await open(polygon(box(0, 0, 100, 100)));

    expect((await paint(engine, [styled('a')])).pixel(50, 50)).to.eql(GREEN);
    expect((await paint(engine, [styled('a', { polygon: { fill: 'red' } })])).pixel(50, 50)).to.eql(
      RED,
    );
    await engine.load('a', sourceOf(polygon(box(200, 0, 300, 100))));
    expect((await paint(engine, [styled('a')])).alpha(50, 50)).to.equal(0);
  });

  it('show no outline or gap along their own edges', async () => {
    const { ink } = await painted(polygon(box(-50, -50, 900, 900)), {
      polygon: { fillOpacity: 0.4, strokeWidth: 6 },
    });

    expect(ink).to.be.closeTo(SIZE * SIZE * 0.4, 1);
  });

  it('place the edge of a huge shape exactly at the deepest zoom', async () => {
    const triangle = polygon([
      [-60, -60],
      [60, 60],
      [60, -60],
      [-60, -60],
    ]);
    const { engine } = await open(triangle);
    const { alpha, ink } = await paint(engine, [styled('a')], [23, 2 ** 22, 2 ** 22 - 1]);
    // The edge runs through 0, 0, at the slope that Web Mercator gives it.
    const slope = Math.log(Math.tan((75 * Math.PI) / 180)) / (Math.PI / 3);

    expect([alpha(400, 500), alpha(10, 10)]).to.eql([255, 0]);
    expect(ink / SIZE ** 2).to.be.closeTo(1 - 1 / (2 * slope), 0.002);
  });

  it('keep a mesh of tiny cells equally dense at every zoom', async () => {
    const cells = Array.from({ length: 80 * 80 }, (_, cell) => {
      const [x, y] = [(cell % 80) * 3.3, Math.floor(cell / 80) * 3.3];

      return polygon(box(x, y, x + 3.3, y + 3.3));
    });
    const { engine } = await open(cells);

    for (const out of [0, 1, 3, 5]) {
      const tile = [TILE[0] - out, TILE[1] >> out, TILE[2] >> out];
      const { ink } = await paint(engine, [styled('a', { polygon: { fillOpacity: 0.5 } })], tile);

      expect((ink * 4 ** out) / (80 * 3.3) ** 2, `${out} levels out`).to.be.closeTo(0.5, 0.01);
    }
  });

  it('show a crowd of points as dots', async () => {
    const { pixel, alpha } = await painted([
      ...Array(2001).fill(point(...at(100, 100))),
      feature(point(...at(104, 100)), { 'marker-color': 'blue' }),
    ]);

    expect([pixel(95, 100), pixel(102, 100), alpha(92, 100)]).to.eql([RED, BLUE, 0]);
  });

  it('land in the right place on the geographic grid, at any latitude', async () => {
    const level = 8;
    const degrees = 180 / 2 ** level;

    for (const [row, width] of [
      [128, 512],
      [77, 512],
      [42, 256],
      [235, 128],
    ]) {
      const [west, north] = [451 * degrees - 180, 90 - row * degrees];
      const corner = (x, y) => [west + x * degrees, north - y * degrees];
      const { engine } = await open(polygon(ring(...corner(0.25, 0.875), ...corner(0.5, 0.125))));
      const bitmap = await engine.drape([styled('a')], level, 451, row);
      const context = new OffscreenCanvas(width, SIZE).getContext('2d');
      const alpha = (x, y) => context.getImageData(x, SIZE - 1 - y, 1, 1).data[3];

      context.drawImage(bitmap, 0, 0);
      expect(bitmap.width).to.equal(width);
      expect([62, 66, 256, 445, 450].map((y) => alpha(width / 4, y))).to.eql([0, 255, 255, 255, 0]);
      expect([width / 4 - 1, width / 2 - 1, width / 2].map((x) => alpha(x, 256))).to.eql([
        0, 255, 0,
      ]);
      expect(await engine.drape([styled('a')], level, 451, row + 1)).to.equal(null);
    }
  });

  describe('at the antimeridian', () => {
    /** Whether the world's tile is painted at its west edge, its middle and its east edge. */
    const across = async (geometry, y = SIZE / 2) => {
      const { alpha } = await painted(geometry, {}, [0, 0, 0]);

      return [2, SIZE / 2, SIZE - 3].map((x) => alpha(x, y) > 0);
    };

    it('take the short way, whether longitudes jump or run on', async () => {
      for (const geometry of [
        polygon(ring(170, -10, -170, 10)),
        polygon(ring(170, -10, 190, 10)),
        polygon(ring(-190, -10, -170, 10)),
        line([170, 0], [-170, 0]),
      ]) {
        expect(await across(geometry)).to.eql([true, false, true]);
      }
    });

    it('keep world-wide boxes whole', async () => {
      for (const edge of [180, 179.99]) {
        expect(await across(polygon(ring(-edge, -85, edge, 85)))).to.eql([true, true, true]);
      }
    });

    it('fill Antarctica down to the pole, whether or not its ring goes there', async () => {
      const coast = [-180, -90, 0, 90, 180].map((longitude) => [longitude, -70]);
      const cut = [...coast, [180, -90], [-180, -90], coast[0]];
      const round = [-135, -45, 45, 135, -135].map((longitude) => [longitude, -70]);

      for (const outline of [cut, round, [...coast, coast[0]]]) {
        expect(await across(polygon(outline), SIZE - 20)).to.eql([true, true, true]);
        expect(await across(polygon(outline))).to.eql([false, false, false]);
      }
    });
  });
});
