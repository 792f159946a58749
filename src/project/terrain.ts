/** The sources of terrain, and which of them is in use. */
import type { Phrase } from '../language.ts';
import type { SceneSettings } from './scene.ts';

export const ENCODINGS = ['gsi', 'terrarium', 'mapbox'] as const;

export interface TerrainSource {
  id: string;
  title: Phrase;
  /**
   * `mesh`: a folder of quantized-mesh tiles, above the ellipsoid. `tiles`: a template of PNG tiles,
   * above sea level. `gsi`: the folder of GSI's sets of those.
   */
  kind: 'mesh' | 'tiles' | 'gsi';
  url: string;
  attribution: string;
  maxZoom?: number;
  encoding?: (typeof ENCODINGS)[number];
}

/** What a project's lines, or a site's configuration, say about terrain. */
export interface TerrainChoice {
  sources: TerrainSource[];
  /** The id of the one to open with. False: the map opens with none. */
  opening?: string | false;
  /** A line that is on has had its say, so later ones only add sources. */
  isDecided?: boolean;
}

const link = (url: string, text: string) => `<a href="${url}">${text}</a>`;
const GSI_CREDIT = link('https://maps.gsi.go.jp/development/ichiran.html', '国土地理院');
const MAPTERHORN = link('https://mapterhorn.com/attribution', 'Mapterhorn');

export const GSI_TERRAIN: TerrainSource = {
  id: 'gsi',
  title: { en: 'GSI elevation tiles', ja: '国土地理院 標高タイル' },
  kind: 'gsi',
  url: 'https://cyberjapandata.gsi.go.jp/xyz/',
  attribution: `${GSI_CREDIT}（標高タイルを加工）`,
};

/** The first is the default. */
export const BUILT_IN_TERRAIN: readonly TerrainSource[] = [
  {
    id: 'plateau',
    title: { en: 'PLATEAU terrain', ja: 'PLATEAU 地形' },
    kind: 'mesh',
    url: 'https://tile.plateauview.mlit.go.jp/terrain/',
    attribution: `${link('https://www.mlit.go.jp/plateau/', 'PLATEAU')}, ${MAPTERHORN}, ${GSI_CREDIT}`,
  },
  {
    id: 'reearth',
    title: { en: 'Re:Earth terrain', ja: 'Re:Earth 地形' },
    kind: 'mesh',
    url: 'https://terrain.reearth.land/cesium-mesh/ellipsoid/',
    attribution: `${link('https://terrain.reearth.land/', 'Re:Earth')}, ${MAPTERHORN} (CC BY 4.0)`,
  },
  GSI_TERRAIN,
];

export interface TerrainInUse {
  sources: TerrainSource[];
  /** The one that is drawn, or would be. */
  source: TerrainSource;
  isOn: boolean;
  /** The project or the site asks for none. */
  opensFlat: boolean;
}

/** The user's choice comes before the project's, and that before the site's. */
export function terrainInUse(
  { terrain, terrainSource }: SceneSettings,
  project: TerrainChoice,
  site: TerrainChoice,
): TerrainInUse {
  const sources = [...project.sources, ...site.sources, ...BUILT_IN_TERRAIN];
  const named = (name?: string | false) => sources.find(({ id }) => id === name);
  const chosen = named(terrainSource);
  const opensFlat = (project.opening ?? site.opening) === false;

  return {
    sources,
    source: chosen ?? named(project.opening) ?? named(site.opening) ?? BUILT_IN_TERRAIN[0]!,
    isOn: terrain && (!!chosen || !opensFlat),
    opensFlat,
  };
}
