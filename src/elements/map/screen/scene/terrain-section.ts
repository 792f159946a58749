import { html, nothing } from 'lit';
import { linkButton } from '../buttons.ts';
import { renderSelect } from '../layer-tools/fields.ts';
import type { Ui } from '../ui.ts';
import { renderField, renderNote, renderSection, renderSwitch } from './rows.ts';

const WORDS = {
  en: {
    heading: 'Terrain',
    show: 'Show the relief of the ground',
    source: 'Source',
    flat: 'The ground is shown flat.',
  },
  ja: {
    heading: '地形',
    show: '地面の起伏を表示',
    source: '地形データ',
    flat: '地面を平らに表示しています。',
  },
};

export function renderTerrainSection(ui: Ui) {
  if (!ui.can('setTerrain')) return nothing;

  const { language } = ui;
  const words = WORDS[language];
  const { ground } = ui.session.display;
  const { sources, source, isOn } = ground.inUse;
  // The section shows a failure itself, for as long as it lasts.
  const set = (enabled: boolean, id?: string) => ui.attempt('setTerrain', { enabled, source: id });

  const choice = renderSelect({
    name: 'terrain-source',
    label: words.source,
    value: source.id,
    options: sources.map(({ id, title }) => [id, title[language]]),
    choose: (id) => set(true, id),
  });
  const status = ground.problem
    ? html`<p class="remark" role="alert">${words.flat} ${ground.problem[language]}</p>
        ${linkButton('terrain-retry', ui.text.retry, () => set(true))}`
    : ground.status === 'loading'
      ? renderNote(ui.text.loading)
      : nothing;

  return renderSection(
    words.heading,
    html`${renderSwitch({ name: 'terrain', label: words.show, value: isOn, set })}
    ${renderField(words.source, choice)} ${status}`,
  );
}
