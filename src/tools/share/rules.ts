/** What a link may hold. Writing one and opening one go by the same rules. */
import type { Phrase } from '../../language.ts';
import { parseLine } from '../../project/kasc.ts';
import { isLayerType } from '../../project/line-types.ts';
import { subjectOf, type Override } from '../../project/overrides.ts';
import { EFFECTS, type SceneSettings } from '../../project/scene.ts';
import { hasSecret } from '../../project/secrets.ts';
import { STYLE_OPTIONS } from '../styling.ts';

const ofTool = (tool: string, keys: readonly string[]) => keys.map((key) => [key, tool] as const);

/** No other option can be set, so a link cannot change a layer's source, its date or its meaning. */
const OPTION_TOOLS = new Map([
  ...ofTool('styleLayer', STYLE_OPTIONS),
  ['where', 'setLayerFilter'],
  ['legend_off', 'setLayerLegendVisible'],
  ['opacity', 'setLayerOpacity'],
  ['style', 'setTheme'],
]);

/** The rest are the quality of 3D Tiles. */
const SCENE_TOOLS: Partial<Record<keyof SceneSettings, string>> = Object.fromEntries([
  ...ofTool('setEffect', EFFECTS),
  ...ofTool('setTerrain', ['terrain', 'terrainSource']),
  ...ofTool('setUnderground', ['transparency', 'dive']),
  ...ofTool('setDraping', ['drapeBasemap', 'drapeTiles', 'drapeVectors']),
  ['clip', 'setClip'],
  ['time', 'setTime'],
]);

const KIND_TOOLS: Partial<Record<Override['kind'], string>> = {
  show: 'setLayerVisible',
  flag: 'setLayerVisible',
  query: 'setLayerFilter',
  move: 'moveLayer',
  basemap: 'setBasemap',
  flat: 'setViewMode',
};

/** The tool that would make this change. Undefined if only a rewriting of the project's text would. */
export function toolFor(edit: Override): string | undefined {
  switch (edit.kind) {
    case 'option':
      return OPTION_TOOLS.get(edit.key);
    case 'scene': {
      const [key, ...more] = Object.keys(edit.value) as (keyof SceneSettings)[];

      return key && more.length === 0 ? (SCENE_TOOLS[key] ?? 'setTilesetQuality') : undefined;
    }
    case 'add':
      return isLayerType(parseLine(edit.value)?.type ?? '') ? 'addLayer' : undefined;
    default:
      return KIND_TOOLS[edit.kind];
  }
}

export function holdsSecret(edit: Override): boolean {
  // A filter compares fields, and "key" is as good a name for one as any.
  if (edit.kind === 'option' && edit.key === 'where') return false;

  return 'value' in edit && typeof edit.value === 'string' && hasSecret(edit.value);
}

/** What these changes are about. */
export function subjectsOf(edits: readonly Override[]): Phrase[] {
  return edits
    .map(subjectOf)
    .map((name) => ({ en: name || 'view settings', ja: name || '表示の設定' }));
}
