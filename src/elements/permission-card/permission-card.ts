import { html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { ShieldQuestionMark } from 'lucide';
import type { Language } from '../../language.ts';
import type { PermissionAnswer, PermissionRequest } from '../bus.ts';
import { define } from '../define.ts';
import { isTyping } from '../focused.ts';
import { icon } from '../icon.ts';
import { controls } from '../theme.ts';
import { styles } from './styles.ts';

const STRINGS = {
  en: {
    heading: 'The assistant asks for permission',
    linkHeading: 'This link asks for permission',
    origins: 'This sends a request to a site that the map does not normally use:',
    details: 'Details',
    allow: 'Allow',
    always: 'Always allow',
    deny: 'Deny',
  },
  ja: {
    heading: 'アシスタントが許可を求めています',
    linkHeading: '開いたリンクが許可を求めています',
    origins: 'この地図がふだん使わないサイトに接続します：',
    details: '詳細',
    allow: '許可',
    always: '常に許可',
    deny: '拒否',
  },
};

/**
 * Asks the user about one tool call. Only a real click or key press answers it, and its controls
 * have no `data-ui-bridge` name, so that no tool can press them.
 */
export class PermissionCard extends LitElement {
  static override styles = [controls, styles];

  @property({ attribute: false }) request?: PermissionRequest;
  @property({ attribute: false }) language: Language = 'en';
  @property({ attribute: false }) onAnswer?: (answer: PermissionAnswer) => void;

  protected override updated(changed: Map<string, unknown>) {
    // The card, not a button: an Enter meant for the message box must not grant anything.
    if (changed.has('request') && !isTyping()) this.renderRoot.querySelector('section')?.focus();
  }

  private answer(event: Event, answer: PermissionAnswer) {
    if (event.isTrusted) this.onAnswer?.(answer);
  }

  private onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Escape') this.answer(event, 'deny');
  }

  private renderButton(answer: PermissionAnswer, look: string) {
    return html`<button class=${look} @click=${(event: Event) => this.answer(event, answer)}>
      ${STRINGS[this.language][answer]}
    </button>`;
  }

  override render() {
    if (!this.request) return nothing;

    const { tool, level, purpose, origins, args, isByLink } = this.request;
    const text = STRINGS[this.language];

    return html`
      <section
        role="alertdialog"
        tabindex="-1"
        aria-labelledby="heading"
        aria-describedby="purpose"
        @keydown=${this.onKeyDown}
      >
        <p id="heading" role="alert">
          ${icon(ShieldQuestionMark)} ${isByLink ? text.linkHeading : text.heading}
        </p>
        <div id="purpose">
          <p>${purpose[this.language]}</p>
          ${origins.length > 0 ? html`<p>${text.origins} <b>${origins.join(', ')}</b></p>` : nothing}
        </div>
        <details>
          <summary>${text.details}</summary>
          <pre tabindex="0">${tool} ${JSON.stringify(args, null, 2)}</pre>
        </details>
        <div class="answers">
          ${this.renderButton('allow', 'primary')}
          ${level === 'P1' ? this.renderButton('always', 'outlined') : nothing}
          ${this.renderButton('deny', 'outlined')}
        </div>
      </section>
    `;
  }
}

define('kasugai-permission-card', PermissionCard);
