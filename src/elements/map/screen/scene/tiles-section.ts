import { nothing } from 'lit';
import { sceneOf } from '../../../../project/scene.ts';
import { layersOf } from '../../../../project/state.ts';
import type { Ui } from '../ui.ts';
import { renderFold, renderNote, renderSection, renderSlider, renderSwitch } from './rows.ts';

const en = {
  draping: 'Drape on 3D Tiles',
  vectors: 'Lines and areas',
  tiles: 'Tile layers',
  basemap: 'Basemap',
  quality: 'Quality of 3D Tiles',
  screenSpaceError: 'Tolerance',
  errorNote: 'A lower tolerance loads finer models.',
  cacheMegabytes: 'Memory',
  dynamicError: 'Less detail in the distance',
  cullChildren: 'Skip tiles that are out of view',
  skipLevels: 'Skip levels of detail',
  preferLeaves: 'Load the finest tiles first',
};

const ja: typeof en = {
  draping: '3D Tiles に重ねるもの',
  vectors: '線と面',
  tiles: 'タイルレイヤー',
  basemap: '背景地図',
  quality: '3D Tiles の表示品質',
  screenSpaceError: '許容誤差',
  errorNote: '許容誤差を小さくすると精細になりますが、通信量が増えます。',
  cacheMegabytes: 'メモリ',
  dynamicError: '遠くは粗く表示する',
  cullChildren: '画面外のタイルを省く',
  skipLevels: '途中の詳細度を飛ばす',
  preferLeaves: '詳細なタイルから読み込む',
};

const DRAPED = { vectors: 'drapeVectors', tiles: 'drapeTiles', basemap: 'drapeBasemap' } as const;
const SWITCHES = ['dynamicError', 'cullChildren', 'skipLevels', 'preferLeaves'] as const;
const SLIDERS = {
  screenSpaceError: { min: 1, max: 128, step: 1, figure: (value: number) => `${value} px` },
  cacheMegabytes: { min: 32, max: 4096, step: 32, figure: (value: number) => `${value} MB` },
};

/** Shown only for a project that has 3D Tiles. */
export function renderTilesSection(ui: Ui) {
  const { state } = ui.session.store;
  if (!layersOf(state).some(({ source }) => source.kind === 'tileset')) return nothing;

  const text = { en, ja }[ui.language];
  const settings = sceneOf(state);
  const row = <Value>(tool: string, key: keyof typeof en, value: Value) => ({
    name: `tilesets-${key}`,
    label: text[key],
    value,
    set: (chosen: Value) => ui.act(tool, { [key]: chosen }),
  });
  const slider = (key: keyof typeof SLIDERS) =>
    renderSlider(ui, { ...row('setTilesetQuality', key, settings[key]), ...SLIDERS[key] });

  const draping = (['vectors', 'tiles', 'basemap'] as const).map((key) =>
    renderSwitch(row('setDraping', key, settings[DRAPED[key]])),
  );
  const quality = [
    slider('screenSpaceError'),
    renderNote(text.errorNote),
    slider('cacheMegabytes'),
    SWITCHES.map((key) => renderSwitch(row('setTilesetQuality', key, settings[key]))),
  ];

  return [
    ui.can('setDraping') ? renderSection(text.draping, draping) : nothing,
    ui.can('setTilesetQuality') ? renderFold('tilesets-quality', text.quality, quality) : nothing,
  ];
}
