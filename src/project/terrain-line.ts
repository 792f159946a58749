/** Reads `terrain:` lines, and the site's `services.terrain`. */
import type { Phrase } from '../language.ts';
import type { Declaration } from './kasc.ts';
import type { LineContext } from './layer-lines.ts';
import type { OptionReader } from './option-reader.ts';
import { resolvePath } from './paths.ts';
import { BUILT_IN_TERRAIN, ENCODINGS, type TerrainChoice, type TerrainSource } from './terrain.ts';

const NONE = /^(none|off|false|flat|なし)$/i;
/** QGIS's export: relief from some elevation model, which it does not name. */
const ANY = /^(qgis|on|true|dem|online)?$/i;
const IS_PATH = /^(https?:)?\.{0,2}\//i;
const MESH_FILE = /\/(layer\.json|\{z\}\/\{x\}\/\{-?y\}\.terrain)?(?=$|\?)/i;
const OTHER_FILE = /\.(json|tiff?|pmtiles|txt|webp|jpe?g)($|\?)/i;
const UNAPPLIED = ['exaggeration', 'offset', 'shading'];
const MAX_ZOOM = 20;

const builtIn = (name: string) =>
  BUILT_IN_TERRAIN.find(({ id }) => id === name.toLowerCase().replace(':', ''))?.id;

/** Undefined for what is neither a quantized mesh nor PNG tiles. */
function terrainAt(path: string, baseUrl: string, id: string, title: Phrase) {
  const url = resolvePath(path, baseUrl).replace(MESH_FILE, '/');
  const kind = /\{z\}/i.test(url) ? 'tiles' : 'mesh';
  const source: TerrainSource = { id, title, kind, url, attribution: '' };

  return OTHER_FILE.test(url) || !/^https?:/.test(url) ? undefined : source;
}

/** An address that is not understood is tried all the same, so that the map says what came of it. */
export function siteTerrain(value: string | undefined, configUrl: string): TerrainChoice {
  if (!value || !URL.canParse(value, configUrl)) return { sources: [] };
  if (NONE.test(value) || builtIn(value)) return { sources: [], opening: builtIn(value) ?? false };

  const [id, title] = ['site', { en: "This site's terrain", ja: 'このサイトの地形' }];
  const url = resolvePath(value, configUrl);
  const source = terrainAt(value, configUrl, id, title);

  return { sources: [source ?? { id, title, kind: 'mesh', url, attribution: '' }], opening: id };
}

function ownSource(line: Declaration, path: string, read: OptionReader, context: LineContext) {
  const title = line.title === path ? 'Terrain' : line.title;
  const source = terrainAt(path, context.baseUrl, context.id, { en: title, ja: title });
  const written = read.text('encoding')?.toLowerCase() ?? 'gsi';
  const encoding = ENCODINGS.find((one) => one === written);
  // A bare word is the id of some service's asset, not a path.
  if (!source || !encoding || !path.includes('/')) return undefined;

  const maxZoom = read.number(['maxzoom'], 0, MAX_ZOOM);
  const attribution = line.values.find((value) => value !== path) ?? '';

  return { ...source, encoding, maxZoom: maxZoom && Math.floor(maxZoom), attribution };
}

/** The first line that is on decides. Where all are off, the map opens with no terrain. */
export function addTerrain(
  choice: TerrainChoice,
  line: Declaration,
  read: OptionReader,
  context: LineContext,
): void {
  const path = read.text('url') ?? (IS_PATH.test(line.title) ? line.title : line.values[0]);
  const name = read.text('generator') ?? line.title;
  const source = path && !builtIn(path) ? ownSource(line, path, read, context) : undefined;
  const isNone = NONE.test(name) && (!path || name !== line.title);
  const opening = isNone ? false : (source?.id ?? builtIn(path ?? name));

  for (const key of UNAPPLIED.filter((key) => line.options.has(key))) {
    context.warn({
      en: `${key}= is not applied: terrain is drawn as it is.`,
      ja: `${key}= は反映しません。地形はそのままの形で表示します。`,
    });
  }
  if (opening === undefined && (path || !ANY.test(name))) {
    context.warn({
      en: 'This terrain cannot be used, so the default is. Write none, plateau, reearth or gsi, or a title and the URL of a quantized mesh or of {z}/{x}/{y} PNG elevation tiles.',
      ja: 'この地形は使えないため、既定の地形を表示します。none、plateau、reearth、gsi のいずれか、または名前と URL（quantized-mesh か {z}/{x}/{y} の PNG 標高タイル）を指定してください。',
    });
  }

  if (source) choice.sources.push(source);
  if (choice.isDecided) return;

  choice.opening = line.on && opening;
  choice.isDecided = line.on;
}
