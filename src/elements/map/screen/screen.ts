import { html, nothing, type ReactiveElement } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { Layers, List, Map as MapIcon, X } from 'lucide';
import type { Language } from '../../../language.ts';
import { basemapOf, projectOf } from '../../../project/state.ts';
import type { Mode, PermissionAnswer, PermissionRequest } from '../../bus.ts';
import { icon } from '../../icon.ts';
import '../../permission-card/permission-card.ts';
import type { Session } from '../session.ts';
import { renderBasemapPicker } from './basemap-picker.ts';
import { renderCameraControls, turnCompass } from './camera-controls.ts';
import { renderCredits } from './credits.ts';
import { LayerPanel } from './layer-panel.ts';
import { renderLegend } from './legend.ts';
import { Messages } from './messages.ts';
import { renderPopup } from './popup.ts';
import { SearchBox } from './search-box.ts';
import { STRINGS } from './strings.ts';
import type { Ui } from './ui.ts';

export interface ScreenHost {
  readonly language: Language;
  readonly mode: Mode;
  reload(): Promise<void>;
}

const PANEL_ICONS = { layers: Layers, legend: List, basemaps: MapIcon };
/** An interruption needs no message, and a layer's own failure already has one. */
const SHOWN_ELSEWHERE = ['aborted', 'http', 'network', 'invalidData', 'tooLarge', 'unsupported'];

type PanelName = keyof typeof PANEL_ICONS;

/** The controls that float over the map. They change it only by calling tools. */
export class Screen {
  /** One sheet is open at a time: a panel, or else the selected feature's popup. */
  private panel?: PanelName;
  private card?: { request: PermissionRequest; answer: (answer: PermissionAnswer) => void };
  private focused?: Element | null;
  private readonly layerPanel = new LayerPanel();
  private readonly search = new SearchBox(() => this.ui);
  private readonly messages = new Messages(() => this.host.reload().catch(() => {}));

  constructor(
    private readonly host: ReactiveElement & ScreenHost,
    private readonly session: Session,
  ) {
    const { store, layers, display, engine } = session;
    const refresh = () => host.requestUpdate();

    for (const part of [store, layers, engine]) part.addEventListener('change', refresh);
    layers.addEventListener('legend', refresh);
    display.addEventListener('camera', () =>
      turnCompass(host.renderRoot, display.view.pose.heading),
    );
    display.addEventListener('select', () => {
      if (display.selection) this.panel = undefined;
      refresh();
      // The assistant opens popups too, and must not take the focus from the message box.
      if (display.selection && host.shadowRoot?.activeElement?.matches(':focus-visible'))
        void this.focusPopup();
    });
  }

  /** Whether the page shows through the map. */
  get isClear(): boolean {
    return basemapOf(this.session.store.state).source.kind === 'transparent';
  }

  /** Asks on the map itself, for a page with no chat. */
  showCard(request: PermissionRequest): Promise<PermissionAnswer> {
    return new Promise((resolve) => {
      const answer = (given: PermissionAnswer) => {
        if (this.card?.request === request) this.card = undefined;
        this.host.requestUpdate();
        resolve(given);
      };

      this.card = { request, answer };
      request.signal.addEventListener('abort', () => answer('deny'));
      this.host.requestUpdate();
    });
  }

  /** Call after each render: names the engine's canvas, which no template owns. */
  updated(): void {
    const { renderRoot } = this.host;
    const { title } = projectOf(this.session.store.state);
    const attributes = {
      role: 'application',
      tabindex: '0',
      'aria-label': `${title} ${this.ui.text.map}`.trim(),
      'data-ui-bridge': 'globe',
    };

    for (const [name, value] of Object.entries(attributes)) {
      renderRoot.querySelector('canvas')?.setAttribute(name, value);
    }
    turnCompass(renderRoot, this.session.display.view.pose.heading);

    // A button that has done its job, such as Retry, takes the focus with it when it goes.
    if (this.focused?.isConnected === false && document.activeElement === document.body) {
      const heir =
        renderRoot.querySelector<HTMLElement>('.sheet') ?? renderRoot.querySelector('canvas');

      heir?.focus({ preventScroll: true });
    }
  }

  onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !this.card) this.closeSheet();
  }

  render() {
    const { ui, card } = this;
    const { title } = projectOf(this.session.store.state);

    this.focused = this.host.shadowRoot?.activeElement;

    return keyed(
      this,
      html`<div class="screen">
        <div class="over">
          <div class="column">
            ${title ? html`<p class="title floating" part="title">${title}</p>` : nothing}
            ${this.search.render()} ${this.renderToolbar(ui)} ${this.renderSheet(ui)}
          </div>
          ${this.messages.render(ui)}
          ${this.session.engine.status === 'unavailable' ? nothing : renderCameraControls(ui)}
        </div>
        ${renderCredits(ui)}
        ${
          card
            ? html`<kasugai-permission-card
                .request=${card.request}
                .language=${ui.language}
                .onAnswer=${card.answer}
              ></kasugai-permission-card>`
            : nothing
        }
      </div>`,
    );
  }

  private get ui(): Ui {
    const { session, host, messages } = this;
    const { language, mode } = host;

    return {
      session,
      language,
      mode,
      text: STRINGS[language],
      refresh: () => host.requestUpdate(),

      async act(name, args) {
        messages.refusal = undefined;
        const outcome = await session.call({ name, args }, 'user');
        const { result } = outcome;

        if (!result.ok && !SHOWN_ELSEWHERE.includes(result.error.code))
          messages.refusal = outcome.caption;
        host.requestUpdate();

        return outcome;
      },
    };
  }

  private async focusPopup() {
    await this.host.updateComplete;
    this.host.renderRoot.querySelector<HTMLElement>('.sheet')?.focus({ preventScroll: true });
  }

  private closeSheet() {
    const opener = this.panel ? `open-${this.panel}` : 'globe';
    if (!this.panel && !this.session.display.selection) return;

    this.host.renderRoot.querySelector<HTMLElement>(`[data-ui-bridge="${opener}"]`)?.focus();
    this.open(undefined);
  }

  private open(panel?: PanelName) {
    this.panel = panel;
    if (this.session.display.selection) this.session.display.select();
    this.host.requestUpdate();
  }

  private renderToolbar({ text }: Ui) {
    return html`<div class="toolbar" part="toolbar">
      ${(Object.keys(PANEL_ICONS) as PanelName[]).map(
        (name) =>
          html`<button
            class="floating"
            data-ui-bridge="open-${name}"
            aria-expanded=${this.panel === name}
            @click=${() => this.open(this.panel === name ? undefined : name)}
          >
            ${icon(PANEL_ICONS[name])}<span>${text[name]}</span>
          </button>`,
      )}
    </div>`;
  }

  private renderSheet(ui: Ui) {
    const { panel } = this;
    const { selection } = this.session.display;
    const sheet = (part: string, heading: string, body: unknown) =>
      keyed(
        heading,
        html`<div
          class="sheet floating"
          part=${part}
          role="dialog"
          tabindex="-1"
          aria-labelledby="sheet-heading"
        >
          <div class="heading">
            <h2 id="sheet-heading">${heading}</h2>
            <button
              aria-label=${ui.text.close}
              data-ui-bridge="close-${part}"
              @click=${() => this.closeSheet()}
            >
              ${icon(X)}
            </button>
          </div>
          <div class="body" tabindex=${panel === 'legend' || !panel ? 0 : nothing}>${body}</div>
        </div>`,
      );
    const panels = {
      layers: () => this.layerPanel.render(ui),
      legend: () => renderLegend(ui),
      basemaps: () => renderBasemapPicker(ui),
    };

    if (panel) return sheet('panel', ui.text[panel], panels[panel]());
    if (!selection) return nothing;

    return sheet(
      'popup',
      selection.feature.title || selection.layer.title,
      renderPopup(ui, selection),
    );
  }
}
