/** Makes camera presets of the bookmarks that QGIS exports. */
import type { Bbox } from '../../data/contract.ts';
import { projectionOf } from '../../data/readers/crs.ts';
import { childrenOf, notOfKind, readXml, textIn, type Element } from '../../data/readers/xml.ts';
import { invalidData, KasugaiError, problemOf, type Problem } from '../../errors.ts';
import { request, type Address } from '../../network.ts';
import { fitting, type Viewport } from '../../project/camera.ts';
import type { LinkedFile } from '../../project/linked-files.ts';
import type { CameraPreset } from '../../project/model.ts';
import { toNumber } from '../../project/option-reader.ts';
import { readText } from '../../read-text.ts';
import { nameOf } from './project-files.ts';

const MAX_CHARACTERS = 1_000_000;

/** `sr_id` is a row of QGIS's own table of systems. These run in step with EPSG's codes. */
const SERIES: [firstId: number, firstCode: number, count: number][] = [
  [3452, 4326, 1],
  [3857, 3857, 1],
  [3432, 4301, 1],
  [412, 2443, 19],
  [2566, 30161, 19],
  [1055, 3092, 10],
  [3085, 32601, 60],
  [3151, 32701, 60],
  [2101, 25828, 11],
  [2278, 26901, 23],
];
/** JGD2011's rows, from this one on, are in no order. */
const FIRST_JGD2011_ID = 28333;
const JGD2011_CODES = [
  6697, 6692, 6690, 6691, 6688, 6689, 6686, 6687, 6684, 6685, 6682, 6683, 6680, 6681, 6678, 6679,
  6676, 6677, 6674, 6675, 6672, 6673, 6670, 6671, 6668, 6669,
];
/** A file written by hand has the EPSG code. From here up, none that we know is also a row's number. */
const FIRST_PLAIN_CODE = 4300;

function codeOf(id: number): number | undefined {
  const series = SERIES.find(([first, , count]) => id >= first && id < first + count);

  return series ? series[1] + id - series[0] : JGD2011_CODES[id - FIRST_JGD2011_ID];
}

const isOnEarth = (x: number, y: number) => Math.abs(x) <= 360 && Math.abs(y) <= 90;

async function extentOf(bookmark: Element, crs?: string): Promise<Bbox> {
  const [west, south, east, north, id] = ['xmin', 'ymin', 'xmax', 'ymax', 'sr_id'].map((name) =>
    toNumber(textIn(bookmark, name)),
  ) as [...Bbox, number];
  if (!Number.isFinite(west + south + east + north))
    throw invalidData('Its extent is missing.', '範囲がありません。');

  const corners = [west, east].flatMap((x) => [south, north].map((y) => [x, y] as const));
  const named = crs ?? codeOf(id);
  const isGuessed = !named && id >= FIRST_PLAIN_CODE;
  const convert = await projectionOf(isGuessed ? id : named).catch((error: unknown) => {
    if (!isGuessed) throw error;
  });
  // A view of the whole earth reaches past the poles.
  const places = corners.map(([x, y]) => convert?.(x, y) ?? ([x, y] as const));
  const limit = (latitude: number) => Math.max(-90, Math.min(90, latitude));

  if (!places.every(([x, y]) => isOnEarth(x, named ? limit(y) : y))) {
    throw invalidData(
      `Its coordinate system (sr_id ${id || 'none'}) is not known. Name it on the line, such as crs=EPSG:6677.`,
      `座標系（sr_id ${id || 'なし'}）を判別できません。行に crs=EPSG:6677 のように指定してください。`,
    );
  }

  const [xs, ys] = [places.map(([x]) => x), places.map(([, y]) => limit(y))];

  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

async function bookmarksAt(address: Address): Promise<Element[]> {
  const response = await request(address, { cache: 'no-cache' });
  const { text, truncated } = await readText(response, MAX_CHARACTERS);
  if (truncated) {
    throw new KasugaiError('tooLarge', {
      en: `It has more than ${MAX_CHARACTERS} characters.`,
      ja: `上限の ${MAX_CHARACTERS} 文字を超えています。`,
    });
  }

  // It is UTF-8 by now, whatever it declares.
  const bytes = new TextEncoder().encode(text.replace(/^\s*<\?xml[^>]*>/, ''));
  const root = await readXml([bytes], 'gpx');
  if (root?.name !== 'qgis_bookmarks') throw notOfKind('qgis_bookmarks', root);

  return childrenOf(root, 'bookmark');
}

function about(name: string, error: unknown): Problem {
  const { code, en, ja } = problemOf(error);

  return {
    code,
    en: `Could not read the bookmarks "${name}". ${en}`,
    ja: `ブックマーク「${name}」を読み込めません。${ja}`,
  };
}

/** A bookmark that cannot be placed is left out, and `problem` tells of the first. */
export async function readBookmarks(file: LinkedFile, address: Address, viewport: Viewport) {
  const presets = new Map<string, CameraPreset>();
  let problem: Problem | undefined;

  const bookmarks = await bookmarksAt(address).catch((error: unknown) => {
    const failure = about(nameOf(file), error);

    throw new KasugaiError(failure.code, failure);
  });

  for (const bookmark of bookmarks) {
    const path = [textIn(bookmark, 'project'), textIn(bookmark, 'name') || 'Bookmark'];
    const title = path.filter(Boolean).join('/');
    // QGIS turns the map clockwise, and so the camera the other way.
    const heading = (360 - (toNumber(textIn(bookmark, 'rotation')) % 360)) % 360 || 0;
    let name = title;

    for (let count = 2; presets.has(name); count++) name = `${title} (${count})`;
    try {
      const bbox = await extentOf(bookmark, file.crs);
      const pose = fitting(bbox, { ...viewport, covered: 0 });

      presets.set(name, { name, bbox, pose: { ...pose, heading } });
    } catch (error) {
      problem ??= about(name, error);
    }
  }

  return { presets: [...presets.values()], problem };
}
