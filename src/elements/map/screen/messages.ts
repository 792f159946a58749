import { html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { Info, LoaderCircle, TriangleAlert, X } from 'lucide';
import type { Phrase } from '../../../language.ts';
import type { Basemap, Layer } from '../../../project/model.ts';
import { basemapOf, isVisible, layersOf } from '../../../project/state.ts';
import { icon } from '../../icon.ts';
import { retry } from './failure.ts';
import type { Ui } from './ui.ts';

interface Message {
  name: string;
  kind: 'notice' | 'loading' | 'failure';
  text: string;
  /** Folded away under the text. */
  reason?: string;
  retry?: () => unknown;
}

const ICONS = { notice: Info, loading: LoaderCircle, failure: TriangleAlert };

/** The site's notice, what is loading and what has failed. Each can be dismissed until it recurs. */
export class Messages {
  /** Why the user's last action failed. */
  refusal?: Phrase;
  private dismissed = new Set<string>();

  constructor(private readonly reload: () => unknown) {}

  render(ui: Ui) {
    const all = this.collect(ui);

    this.dismissed = new Set(
      all.map(({ text }) => text).filter((text) => this.dismissed.has(text)),
    );

    return html`<div class="messages" role="status" aria-atomic="false">
      ${repeat(
        all.filter(({ text }) => !this.dismissed.has(text)),
        ({ name }) => name,
        (message) => this.renderMessage(ui, message),
      )}
    </div>`;
  }

  private renderMessage(ui: Ui, { name, kind, text, reason, retry }: Message) {
    const dismiss = () => {
      this.dismissed.add(text);
      ui.refresh();
    };
    const body = reason
      ? html`<details>
          <summary data-ui-bridge="message-${name}-reason">${text}</summary>
          <p>${reason}</p>
        </details>`
      : html`<p>${text}</p>`;

    return html`<div class="message floating ${kind}" part="message">
      <span class=${kind === 'loading' ? 'mark spinning' : 'mark'}>${icon(ICONS[kind])}</span>
      ${body}
      ${retry ? html`<button class="link" data-ui-bridge="message-${name}-retry" @click=${retry}>${ui.text.retry}</button>` : nothing}
      <button aria-label=${ui.text.close} data-ui-bridge="message-${name}-close" @click=${dismiss}>
        ${icon(X)}
      </button>
    </div>`;
  }

  private collect(ui: Ui): Message[] {
    const { text, language } = ui;
    const { site, store, layers, engine } = ui.session;
    const visible = layersOf(store.state).filter((layer) => isVisible(store.state, layer));
    const loading = [...visible, basemapOf(store.state)].find(
      (item) => layers.status(item).status === 'loading',
    );
    const messages: Message[] = [];
    const fail = (name: string, text: string, reason?: string, retry?: () => unknown) =>
      messages.push({ name, kind: 'failure', text, reason, retry });
    const failItems = (
      name: string,
      items: (Layer | Basemap)[],
      heading: (titles: string[]) => string,
    ) => {
      const failed = items.flatMap((item) => {
        const status = layers.status(item);

        return status.status === 'failed' ? { item, reason: status.problem[language] } : [];
      });
      const retriable = failed.filter(({ item }) => item.source.kind !== 'unsupported');
      const reasons = [...new Set(failed.map(({ reason }) => reason))].join('\n');
      const retryAll = () => retriable.map(({ item }) => retry(ui, item));

      if (failed.length === 0) return;
      fail(
        name,
        heading(failed.map(({ item }) => item.title)),
        reasons,
        retriable.length > 0 ? retryAll : undefined,
      );
    };

    if (site.config.notice)
      messages.push({ name: 'notice', kind: 'notice', text: site.config.notice });
    if (site.projectProblem)
      fail(
        'project',
        `${text.projectFailed} ${site.projectProblem[language]}`,
        undefined,
        this.reload,
      );
    if (site.configProblem)
      fail('config', text.configFailed, site.configProblem[language], this.reload);
    if (engine.status === 'unavailable')
      fail('engine', text.noWebGl, undefined, () => engine.start());
    failItems('layers', visible, text.layersFailed);
    failItems('basemap', [basemapOf(store.state)], () => text.basemapFailed);
    if (this.refusal) fail('refusal', this.refusal[language]);
    if (loading || engine.status === 'starting') {
      messages.push({
        name: 'loading',
        kind: 'loading',
        text: loading ? text.loadingLayer(loading.title) : text.loading,
      });
    }

    return messages;
  }
}
