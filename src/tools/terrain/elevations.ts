/** Heights above sea level, for people, and the choice of where they come from. */
import { untilAborted } from '../../abort.ts';
import type { Bbox, Position } from '../../data/contract.ts';
import { covers } from '../../ellipsoid.ts';
import { KasugaiError, problemOf } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import type { Ground } from '../../layers/ground.ts';
import type { Address } from '../../network.ts';
import { resolvePath } from '../../project/paths.ts';
import { BUILT_IN_TERRAIN, GSI_TERRAIN, type TerrainSource } from '../../project/terrain.ts';
import { askElevations } from '../../services/terrain/elevation-api.ts';
import { ElevationTiles, zoomFor, type Reading } from '../../services/terrain/elevation-tiles.ts';
import { loadGeoid } from '../../services/terrain/geoid.ts';
import type { ToolContext } from '../tool.ts';

type Context = Pick<ToolContext, 'ground' | 'config' | 'signal'>;

const GSI_COVERAGE: Bbox = [122, 20, 154, 46];
/** Of one question, where each is a request of its own. */
const MAX_ASKED_PLACES = 100;
/** Metres. A mesh that has nothing finer at a place has only a filler there. */
const COARSEST_MESH = 2_500;
const MAX_DATASETS = 4;
const SITE_DATA = { en: "This site's elevation data", ja: 'このサイトの標高データ' };

export interface Elevations {
  /** Metres above sea level. Null where the source has no data. */
  values: (number | null)[];
  source: Phrase;
  /** Metres between the source's values, at the coarsest, if that is known. */
  resolution?: number;
}

const opened = new WeakMap<Ground, { url: string; tiles: ElevationTiles }>();

const isTemplate = (url: string) => /\{z\}/i.test(url);

export const toDecimeter = (meters: number) => Math.round(meters * 10) / 10 + 0;

/** How many places one question may ask about, of the number that it would like. */
export function affordable(wanted: number, { config }: Pick<Context, 'config'>): number {
  const url = config.services?.elevation;

  return url && !isTemplate(url) ? Math.min(wanted, MAX_ASKED_PLACES) : wanted;
}

function summary(readings: (Reading | undefined)[], title: Phrase): Elevations {
  const found = readings.filter((reading) => !!reading);
  const datasets = [...new Set(found.flatMap(({ dataset }) => dataset || []))];
  const names = datasets.slice(0, MAX_DATASETS).join(', ');
  const resolution = Math.max(0, ...found.map(({ resolution = 0 }) => resolution));

  return {
    values: readings.map((reading) => reading?.elevation ?? null),
    source: names ? { en: `${title.en} (${names})`, ja: `${title.ja}（${names}）` } : title,
    resolution: resolution ? Math.ceil(resolution) : undefined,
  };
}

async function fromTiles(
  source: TerrainSource,
  address: Address,
  places: readonly Position[],
  spacing: number,
  { ground }: Context,
) {
  const { url } = source;
  if (opened.get(ground)?.url !== url) {
    opened.set(ground, { url, tiles: new ElevationTiles(source, address) });
  }

  const readings = await opened.get(ground)!.tiles.read(places, zoomFor(places[0]!, spacing));
  const { problem } = ground;
  // A mistyped URL has no tiles anywhere, which must not pass for the sea.
  if (
    problem &&
    source.kind === 'tiles' &&
    url === ground.inUse.source.url &&
    !readings.some(Boolean)
  )
    throw new KasugaiError(problem.code, problem);

  return summary(readings, source.title);
}

async function fromMesh(places: readonly Position[], spacing: number, { ground, signal }: Context) {
  const { policy, load } = ground.setting!;
  const { source } = ground.inUse;
  const opening = { policy, near: places[0]!, signal, lost() {} };
  const surface = ground.surface ?? (await (await load()).Surface.open(source, opening));
  const [geoid] = await Promise.all([loadGeoid(), surface.load(places, spacing, signal)]);

  const readings = places.map((place) => {
    const known = surface.known(place);

    return known && known.spacing <= Math.max(COARSEST_MESH, spacing)
      ? { elevation: known.height - geoid(place), resolution: known.spacing }
      : undefined;
  });

  return summary(readings, {
    en: `${source.title.en}, less the EGM96 geoid`,
    ja: `${source.title.ja}（EGM96 ジオイドで標高に換算）`,
  });
}

async function read(places: readonly Position[], spacing: number, context: Context) {
  const { ground, config, signal } = context;
  const { policy, configUrl } = ground.setting!;
  const { source } = ground.inUse;
  const tilesOf = (tiles: TerrainSource, address = policy.address(tiles.url)) =>
    fromTiles(tiles, address, places, spacing, context);

  if (config.services?.elevation) {
    const url = resolvePath(config.services.elevation, configUrl);
    const address = { url, credentials: 'same-origin' } as const;

    return isTemplate(url)
      ? tilesOf({ id: 'site', title: SITE_DATA, kind: 'tiles', url, attribution: '' }, address)
      : summary(await askElevations(address, places, signal), SITE_DATA);
  }
  if (source.kind !== 'mesh') return tilesOf(source);

  const isInJapan = places.every(({ longitude: x, latitude: y }) =>
    covers(GSI_COVERAGE, [x, y, x, y]),
  );
  if (!isInJapan || !BUILT_IN_TERRAIN.includes(source)) return fromMesh(places, spacing, context);

  return tilesOf(GSI_TERRAIN).catch((error: unknown) => {
    if (!ground.surface) throw error;

    return fromMesh(places, spacing, context);
  });
}

/** Whether terrain is drawn makes no difference. `spacing`: metres between the places; 0 for the finest. */
export async function elevationsAt(
  places: readonly Position[],
  spacing: number,
  context: Context,
): Promise<Elevations> {
  try {
    return await untilAborted(read(places, spacing, context), context.signal);
  } catch (error) {
    context.signal.throwIfAborted();
    const { code, en, ja } = problemOf(error);

    throw new KasugaiError(code, {
      en: `The elevation could not be read. ${en}`,
      ja: `標高を取得できません。${ja}`,
    });
  }
}

export const noData = (where: Phrase, source: Phrase): Phrase => ({
  en: `No elevation ${where.en}: it may be at sea, or outside the data. Source: ${source.en}.`,
  ja: `${where.ja}の標高データはありません。海上か、データの範囲外の可能性があります。出典：${source.ja}`,
});

export const heightText = (meters: number) => `${toDecimeter(meters).toLocaleString('en')}\u00a0m`;

export async function elevationOf(
  place: Position,
  context: Context & Pick<ToolContext, 'note' | 'language'>,
) {
  const { values, source, resolution } = await elevationsAt([place], 0, context);
  const [value = null] = values;
  const subject = { en: 'Elevation', ja: '標高' }[context.language()];
  const text =
    value === null
      ? noData({ en: 'here', ja: 'この地点' }, source)
      : {
          en: `${heightText(value)} above sea level\nSource: ${source.en}.`,
          ja: `${heightText(value)}\n出典：${source.ja}`,
        };

  context.note({ findings: [{ subject, text, tone: value === null ? 'unknown' : 'plain' }] });

  return {
    elevationMeters: value === null ? null : toDecimeter(value),
    ...(value === null && { note: text.en }),
    source: source.en,
    resolutionMeters: resolution,
  };
}
