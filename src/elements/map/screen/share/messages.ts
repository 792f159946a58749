/** What the map says about links: the one that it was opened by, and one that waits for a press. */
import { html, nothing } from 'lit';
import type { Phrase } from '../../../../language.ts';
import { withFlag } from '../../../../project/line-edits.ts';
import type { Layer } from '../../../../project/model.ts';
import { isVisible, projectOf } from '../../../../project/state.ts';
import { listing } from '../../../../tools/share/listing.ts';
import type { OpenedLink } from '../../../../tools/share/link-site.ts';
import { linkButton } from '../buttons.ts';
import type { Message } from '../message-sources.ts';
import type { Ui } from '../ui.ts';

const STRINGS = {
  en: {
    fromLink: 'This view comes from a shared link.',
    fromFile: (host: string) =>
      `A link opened this map from a file at ${host}, in place of the site’s own.`,
    back: 'Back to the site’s version',
    panorama: 'Street View opens in a new tab.',
    openPanorama: 'Open Google Street View',
  },
  ja: {
    fromLink: '共有リンクの内容で表示しています。',
    fromFile: (host: string) =>
      `サイトの地図に代えて、リンクが指定したファイル（${host}）を表示しています。`,
    back: 'サイトの地図に戻す',
    panorama: 'ストリートビューは新しいタブで開きます。',
    openPanorama: 'Google ストリートビューを開く',
  },
};

const HIDDEN = { en: 'Hidden by the link', ja: '非表示のレイヤー' };
const ADDED = { en: 'Added by the link', ja: '追加されたレイヤー' };
const CHANGED = { en: 'Filtered or restyled', ja: '絞り込み・スタイルの変更' };

export function renderStreetViewLink({ language }: Ui, url: string, pressed?: () => void) {
  return html`<a
    class="leaving"
    data-ui-bridge="street-view"
    href=${url}
    target="_blank"
    rel="noopener noreferrer"
    @click=${pressed}
    >${STRINGS[language].openPanorama}</a
  >`;
}

function panoramaMessages(ui: Ui): Message[] {
  const { places } = ui.session.workspace;
  if (!places.panorama) return [];

  // The link must still be on the page when the browser follows it.
  const withdraw = () => void setTimeout(() => places.offerPanorama());

  return [
    {
      name: 'street-view',
      kind: 'notice',
      text: STRINGS[ui.language].panorama,
      form: renderStreetViewLink(ui, places.panorama, withdraw),
      action: { name: 'cancel', run: withdraw },
      isPinned: true,
    },
  ];
}

/** How the link differs from the site's map, for as long as it does. */
function differences({ session: { store } }: Ui, { file, shown, notes }: OpenedLink): Phrase[] {
  const { state, site } = store;
  if (file !== site) return notes;

  const own = projectOf(site).layers;
  const linked = projectOf(shown).layers;
  const isIn = (layers: Layer[]) => (layer: Layer) => layers.some(({ id }) => id === layer.id);
  const isHidden = (layer: Layer) =>
    layer.on &&
    [shown, state].every((one) =>
      projectOf(one).layers.some((now) => now.id === layer.id && !isVisible(one, now)),
    );
  const texts = new Set(site.lines.map(({ text }) => withFlag(text, true)));
  const isChanged = ({ id }: Layer) =>
    !texts.has(withFlag(shown.lines.find((line) => line.id === id)!.text, true));
  const titles = (layers: Layer[]) => layers.map(({ title }) => title);

  return [
    ...listing(HIDDEN, titles(own.filter(isHidden))),
    ...listing(ADDED, titles(linked.filter((layer) => !isIn(own)(layer)))),
    ...listing(CHANGED, titles(linked.filter(isIn(own)).filter(isChanged))),
    ...notes,
  ];
}

export function renderWayBack(ui: Ui, name: string) {
  const back = async () => {
    ui.session.link.stop();
    await ui.act('closeLink', {});
    ui.focus('search-input');
  };

  return ui.can('closeLink') ? linkButton(name, STRINGS[ui.language].back, back) : nothing;
}

function linkMessages(ui: Ui): Message[] {
  const { language } = ui;
  const { link, store } = ui.session;
  const { opened, problem } = link;
  const messages: Message[] = problem
    ? [{ name: 'link-problem', kind: 'failure', text: problem[language] }]
    : [];
  if (!opened) return messages;

  const { file } = opened;
  const text = STRINGS[language];

  return messages.concat({
    name: 'link',
    kind: 'notice',
    text: file === store.site ? text.fromLink : text.fromFile(new URL(file.baseUrl).host),
    form: html`<div class="linked">
      ${differences(ui, opened).map((line) => html`<p>${line[language]}</p>`)}
      ${renderWayBack(ui, 'leave-link')}
    </div>`,
  });
}

export function shareMessages(ui: Ui): Message[] {
  return [...linkMessages(ui), ...panoramaMessages(ui)];
}
