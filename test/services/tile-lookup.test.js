import assert from 'node:assert/strict';
import { test } from 'node:test';
import { projectOf } from '../../src/project/state.ts';
import { Store } from '../../src/project/store.ts';
import { finestTile } from '../../src/services/tile-lookup.ts';
import { classAt } from '../../src/services/tile-pixels.ts';

const HOME = { latitude: 34.87, longitude: 138.32 };
const PORTAL = 'https://disaportaldata.gsi.go.jp/raster';

const layerOf = (options, folder = 'own') =>
  projectOf(new Store(`xyz: A | ${PORTAL}/${folder}/{z}/{x}/{y}.png | ${options}`, PORTAL).state)
    .layers[0];
const legendOf = (...line) => layerOf(...line).source.legend;

/** One row of pixels. */
const row = (...colors) => ({ width: colors.length, height: 1, data: colors.flat() });

function read(legend, x, ...colors) {
  const found = classAt(row(...colors), [x, 0], legendOf(`legend=${legend}`), 9);

  return found.class?.label.en ?? found.is;
}

test('the shipped legends have the published colours', () => {
  const depths = [
    [[220, 122, 220], '20 m or more'],
    [[220, 122, 188], '20 m or more'],
    [[242, 133, 201], '10–20 m'],
    [[255, 145, 145], '5–10 m'],
    [[255, 183, 183], '3–5 m'],
    [[255, 216, 192], '0.5–3 m'],
    [[248, 225, 166], '0.5–1 m'],
    [[247, 245, 169], 'under 0.5 m'],
    [[255, 255, 179], 'under 0.3 m'],
  ];
  const zones = {
    'Debris flow': ['165 0 33', '183 51 77', '230 200 50', '235 211 91'],
    'Steep slope': ['250 40 0', '251 83 51', '250 230 0', '251 235 51'],
    Landslide: ['180 0 40', '195 51 83', '255 153 0', '255 173 51'],
  };

  for (const name of ['flood', 'tsunami', 'storm-surge']) {
    for (const [rgb, label] of depths) {
      assert.equal(read(name, 0, [...rgb, 255]), `Water depth ${label}`);
    }
  }
  for (const [name, colors] of Object.entries(zones)) {
    assert.deepEqual(
      colors.map((rgb) => read(name, 0, [...rgb.split(' ').map(Number), 255])),
      [
        `${name} special warning zone`,
        `${name} special warning zone (to be designated)`,
        `${name} warning zone`,
        `${name} warning zone (to be designated)`,
      ],
    );
  }
});

test('a national tile set has its legend and last zoom unasked, and no other set has', () => {
  const folders = {
    '01_flood_l2_shinsuishin_data': 'flood',
    '01_flood_l2_shinsuishin_pref_data/22': 'flood',
    '01_flood_l1_shinsuishin_newlegend_data': 'flood',
    '03_hightide_l2_shinsuishin_data': 'storm-surge',
    '04_tsunami_newlegend_data': 'tsunami',
    '05_dosekiryukeikaikuiki': 'debris-flow',
    '05_kyukeishakeikaikuiki_data/22': 'steep-slope',
    '05_jisuberikeikaikuiki': 'landslide',
  };

  for (const [folder, name] of Object.entries(folders)) {
    const { legend, maxZoom } = layerOf('maxZoom=18', folder).source;

    assert.deepEqual([legend, maxZoom], [legendOf(`legend=${name}`), 17]);
  }
  for (const other of ['01_flood_l2_keizoku_data', '04_tsunami_oldlegend']) {
    assert.equal(legendOf('', other), undefined);
  }
});

test('a legend with a fault is refused whole, with a warning', () => {
  for (const text of [
    'flod',
    '#f00',
    '#f00 A, #ff0000 B',
    '#ff0000 A #00ff00 B',
    '#f00 A, #0g0 B',
  ]) {
    const { source, warnings } = layerOf(`legend=${text}`, '04_tsunami_newlegend_data');

    assert.equal(source.legend, undefined, text);
    assert.match(warnings[0].en, /legend=.* is ignored/);
  }
  assert.deepEqual(
    legendOf('legend=#F00：浅い、#00ff00=1,000 mm').map(({ color, label }) => [color, label.ja]),
    [
      ['#ff0000', '浅い'],
      ['#00ff00', '1,000 mm'],
    ],
  );
});

test('coverage is a box or a title, and a mistyped box is not dropped', () => {
  const coverages = ['138, 34,139,35', 'City/Wards, 2020', '34,138,35,139'].map(
    (text) => layerOf(`coverage=${text}`).coverage,
  );

  assert.deepEqual(coverages, [[138, 34, 139, 35], 'City/Wards, 2020', '34,138,35,139']);
});

test('a colour is never rounded to the nearest class', () => {
  const ramp = '#000000 Low, #404040 Middle, #808080 High, #818181 Higher';
  const grey = (level, alpha = 255) => [level, level, level, alpha];

  assert.equal(read(ramp, 0, grey(66, 128)), 'Middle');
  assert.equal(read(ramp, 0, grey(70)), 'unmatched');
  assert.equal(read(ramp, 0, grey(64, 1)), 'unmatched');
  assert.equal(read(ramp, 0, grey(64, 0)), 'clear');
  assert.equal(read(ramp, 0, grey(129)), 'Higher');
  assert.equal(read(ramp, 0, grey(130)), 'unmatched');
  assert.equal(read(ramp, 1, grey(0), grey(64), grey(128)), 'unmatched');
  assert.equal(read(ramp, 1, grey(0), grey(64), grey(64), grey(128)), 'Middle');
});

test('a coarser tile is read where the service ends, and never in a gap', async () => {
  /** `kindOf` is told the zoom, and whether the tile is the point's own. */
  async function zoomRead(kindOf) {
    const tileAt = async (z, x, y) => ({
      is: kindOf(
        z,
        x === Math.floor(115896.775 / 2 ** (17 - z)) && y === Math.floor(51975.07 / 2 ** (17 - z)),
      ),
      pixels: { width: 256, height: 256 },
      error: 'refused',
    });

    return finestTile(tileAt, HOME, { first: 20, last: 0 }).then((hit) => hit?.zoom, String);
  }

  for (const beyond of ['missing', 'blank', 'refused']) {
    assert.equal(await zoomRead((z) => (z > 17 ? beyond : 'painted')), 17);
  }

  const gap = (own) => (z, isOwn) => (z > 17 ? 'missing' : isOwn && z > 12 ? own : 'painted');

  assert.equal(await zoomRead(gap('missing')), undefined);
  assert.equal(await zoomRead(gap('blank')), 13);
  assert.equal(await zoomRead(gap('refused')), 'refused');
  assert.equal(await zoomRead((z) => (z > 17 ? 'missing' : 'blank')), 17);
  assert.equal(await zoomRead((z) => (z > 5 ? 'missing' : 'blank')), undefined);
  assert.equal(await zoomRead(() => 'refused'), 'refused');
});
