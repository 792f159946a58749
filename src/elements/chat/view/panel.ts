import { adoptStyles, html, nothing, type LitElement, type ReactiveController } from 'lit';
import { ref } from 'lit/directives/ref.js';
import { ChevronDown, ChevronUp, Settings, SquarePen, type IconNode } from 'lucide';
import type { Suggestion } from '../../../config.ts';
import { icon } from '../../icon.ts';
import '../../permission-card/permission-card.ts';
import { controls } from '../../theme.ts';
import type { KasugaiChat } from '../chat.ts';
import { userSettings } from '../connections.ts';
import { Session } from '../session.ts';
import { Composer } from './composer.ts';
import { ScrollFollower } from './scroll-follower.ts';
import { STRINGS } from './strings.ts';
import { panelStyles } from './styles.ts';
import { transcriptStyles } from './transcript-styles.ts';
import { renderTranscript } from './transcript.ts';

/** In a map narrower than this, in pixels, an open conversation would hide most of it. */
const NARROW_MAP = 640;

/** Draws a chat's session into its element. */
export class Panel implements ReactiveController {
  readonly session: Session;
  private readonly composer: Composer;
  private readonly scroll = new ScrollFollower();
  private readonly states: CustomStateSet;
  private page: 'log' | 'settings' | 'settings-failed' = 'log';
  /** Undefined until the user, or a message, has decided. */
  private wantsOpen?: boolean;
  private wasBusy = false;
  private isStyled = false;

  constructor(private readonly chat: KasugaiChat) {
    this.session = new Session(chat);
    this.composer = new Composer(this.session, (text) => void this.session.send(text));
    this.states = chat.attachInternals().states;
    chat.addController(this);
  }

  private get surroundingMap(): Element | null {
    return this.chat.closest('kasugai-map');
  }

  private get isCollapsed(): boolean {
    const map = this.surroundingMap;

    return map !== null && !(this.wantsOpen ?? map.clientWidth >= NARROW_MAP);
  }

  hostConnected(): void {
    // A move resets the scroll position, and may have put the chat into a map or out of one.
    this.scroll.follow();
    this.chat.requestUpdate();
  }

  hostUpdate(): void {
    if (!this.isStyled) {
      const shellStyles = (this.chat.constructor as typeof LitElement).elementStyles;
      const styles = [...shellStyles, controls, panelStyles, transcriptStyles];

      adoptStyles(this.chat.renderRoot as ShadowRoot, styles);
      this.isStyled = true;
    }

    const { turns, offersSettings } = this.session;
    const isAsked = turns.queue.jobs.some(({ question }) => question);

    if (!offersSettings) this.page = 'log';
    if (isAsked && !this.wasBusy) {
      this.page = 'log';
      this.wantsOpen = true;
      this.scroll.follow();
    }
    this.wasBusy = turns.isBusy;
  }

  hostUpdated(): void {
    this.composer.restoreDraft();

    // A state, not an attribute: the host page's markup is its own.
    if (this.isCollapsed) this.states.add('collapsed');
    else this.states.delete('collapsed');
  }

  private show(page: Panel['page'], isOpen = true) {
    this.page = page;
    this.wantsOpen = isOpen;
    this.chat.requestUpdate();
  }

  private readonly toggleSettings = () => {
    if (this.page !== 'log') return this.show('log');

    import('../settings/settings.ts').then(
      () => this.show('settings'),
      () => this.show('settings-failed'),
    );
  };

  private readonly closeSettings = async () => {
    this.show('log');
    await this.chat.updateComplete;
    this.chat.renderRoot.querySelector<HTMLElement>('[data-ui-bridge="chat-settings"]')?.focus();
  };

  private readonly onClick = async (event: MouseEvent) => {
    const target = event.target as Element;
    const button = target.closest('button');
    if (target.closest('summary')) this.scroll.pause();

    // A button pressed by key may be gone or disabled by its own effect. A tap needs no focus,
    // and giving it to the message box would raise the keyboard.
    if (!button || event.detail > 0 || !event.isTrusted) return;

    await this.chat.updateComplete;
    if (!button.isConnected || button.disabled || button.matches('[part=stop]'))
      this.composer.focus();
  };

  private renderTool(
    name: string,
    label: string,
    shape: IconNode,
    act: () => void,
    open?: boolean,
  ) {
    return html`<button
      data-ui-bridge="chat-${name}"
      aria-label=${label}
      aria-expanded=${open ?? nothing}
      title=${label}
      @click=${act}
    >
      ${icon(shape)}
    </button>`;
  }

  private renderHeader() {
    const { session, isCollapsed } = this;
    const text = STRINGS[session.language];
    const startOver = () => session.startOver();
    const fold = () => this.show('log', isCollapsed);
    const [foldLabel, foldIcon] = isCollapsed
      ? [text.expand, ChevronUp]
      : [text.collapse, ChevronDown];

    return html`<div class="header" part="header">
      <p class="title">
        <b>${session.connection ? text.titleWithModel : text.titleWithoutModel}</b>
        ${session.connection ? nothing : html`<span class="badge">${text.notAi}</span>`}
      </p>
      ${session.conversation.exchanges.length > 0 ? this.renderTool('new', text.newConversation, SquarePen, startOver) : nothing}
      ${session.offersSettings ? this.renderTool('settings', text.settings, Settings, this.toggleSettings, this.page !== 'log') : nothing}
      ${this.surroundingMap ? this.renderTool('collapse', foldLabel, foldIcon, fold, !isCollapsed) : nothing}
    </div>`;
  }

  private renderSuggestion(suggestion: Suggestion) {
    const { session } = this;
    const follow = () =>
      typeof suggestion === 'string'
        ? void session.send(suggestion)
        : session.choose({
            title: suggestion.label,
            go: { name: suggestion.tool, args: suggestion.args ?? {} },
          });

    return html`<button
      class="outlined"
      part="suggestion"
      data-ui-bridge="chat-suggestion"
      @click=${follow}
    >
      ${typeof suggestion === 'string' ? suggestion : suggestion.label}
    </button>`;
  }

  private renderLog() {
    const { session } = this;
    const text = STRINGS[session.language];
    const suggestions = session.link.context?.suggestions ?? [];

    return html`<div
      ${ref(this.scroll.attach)}
      class="log"
      part="log"
      role="log"
      tabindex="0"
      aria-label=${text.conversation}
      ?hidden=${this.isCollapsed || this.page !== 'log'}
      @scroll=${this.scroll.onScroll}
    >
      <div class="entries">
        <div class="intro">
          <p>${session.connection ? text.introWithModel : text.introWithoutModel}</p>
          ${session.connection ? html`<p class="status">${text.caution}</p>` : nothing}
          <div
            class="suggestions"
            role="group"
            aria-label=${text.suggestions}
            ?hidden=${suggestions.length === 0}
          >
            ${suggestions.map((suggestion) => this.renderSuggestion(suggestion))}
          </div>
        </div>
        ${renderTranscript(session)}
        ${session.conversation.isUnsaved ? html`<p class="status unsaved">${text.unsaved}</p>` : nothing}
      </div>
    </div>`;
  }

  private renderSettings() {
    const { session, page } = this;
    if (page === 'log') return nothing;
    if (page === 'settings-failed') {
      return html`<p class="not-loaded" role="alert">
        ${STRINGS[session.language].settingsNotLoaded}
      </p>`;
    }

    const { provider, model } = this.chat;

    return html`<kasugai-chat-settings
      part="settings"
      .language=${session.language}
      .worker=${session.worker}
      .siteConnection=${session.siteConnection}
      .siteSteps=${session.siteSteps}
      .proposed=${{ provider, model }}
      .onClose=${this.closeSettings}
    ></kasugai-chat-settings>`;
  }

  private renderPermission() {
    const question = this.session.permissions.current;
    if (!question) return nothing;

    return html`<kasugai-permission-card
      part="permission"
      .request=${question.request}
      .language=${this.session.language}
      .onAnswer=${question.answer}
    ></kasugai-permission-card>`;
  }

  render() {
    return html`<div
      class="frame"
      part="frame"
      lang=${this.session.language}
      @click=${this.onClick}
    >
      ${this.renderHeader()} ${this.renderLog()} ${this.renderSettings()} ${this.renderPermission()}
      <div ?hidden=${this.page === 'settings'}>${this.composer.render()}</div>
    </div>`;
  }
}

export async function openPanel(chat: KasugaiChat): Promise<Panel> {
  await userSettings.load();

  return new Panel(chat);
}
