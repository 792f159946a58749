/** What the map says about links: the one that it was opened by, and one that waits for a press. */
import { html, nothing } from 'lit';
import { linkButton } from '../buttons.ts';
import type { Message } from '../message-sources.ts';
import type { Ui } from '../ui.ts';

const STRINGS = {
  en: {
    fromLink: 'This view comes from a shared link.',
    fromFile: (host: string) =>
      `A link opened this map from a file at ${host}, in place of the site’s own.`,
    back: 'Back to the site’s version',
    panorama: 'Google Maps opens in a new tab.',
    openPanorama: 'Open Street View',
  },
  ja: {
    fromLink: '共有リンクから表示中です。',
    fromFile: (host: string) =>
      `サイトの地図に代えて、リンクが指定したファイル（${host}）を表示しています。`,
    back: 'サイトの地図に戻す',
    panorama: 'Google マップが新しいタブで開きます。',
    openPanorama: 'ストリートビューを開く',
  },
};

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
      ${opened.notes.map((line) => html`<p>${line[language]}</p>`)}
      ${renderWayBack(ui, 'leave-link')}
    </div>`,
  });
}

export function shareMessages(ui: Ui): Message[] {
  return [...linkMessages(ui), ...panoramaMessages(ui)];
}
