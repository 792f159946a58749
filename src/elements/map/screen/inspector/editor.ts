import { html, render } from 'lit';
import type { Diagnostic } from '../../../../project/model.ts';

/** In pixels. Lines do not wrap, so this places each number. */
export const LINE_HEIGHT = 24;

/** A plain text area, which input methods and undo are at home in, with line numbers beside it. */
export class Editor {
  readonly element = document.createElement('div');
  readonly area = document.createElement('textarea');
  private readonly gutter = document.createElement('div');
  private diagnostics: Diagnostic[] = [];
  private lineCount = 1;
  isComposing = false;

  constructor(typed: (text: string) => void) {
    const { element, area, gutter } = this;
    const onInput = () => typed(area.value);

    element.className = 'editor';
    element.append(gutter, area);
    Object.assign(gutter, { className: 'gutter', ariaHidden: 'true' });
    Object.assign(area, { wrap: 'off', spellcheck: false, autocapitalize: 'off' });
    area.setAttribute('autocorrect', 'off');
    area.dataset.uiBridge = 'inspector-text';

    area.addEventListener('input', onInput);
    area.addEventListener('compositionstart', () => (this.isComposing = true));
    for (const type of ['compositionend', 'blur']) {
      area.addEventListener(type, () => {
        if (!this.isComposing) return;

        this.isComposing = false;
        onInput();
      });
    }
    area.addEventListener('scroll', () => this.drawGutter(), { passive: true });
    new ResizeObserver(() => this.drawGutter()).observe(area);
  }

  show(text: string, diagnostics: Diagnostic[]): void {
    const { area } = this;

    // Writing the value would end a composition, and lose the caret and the undo history.
    if (area.value !== text && !this.isComposing) {
      const { selectionStart, selectionEnd } = area;

      area.value = text;
      area.setSelectionRange(selectionStart, selectionEnd);
    }
    this.diagnostics = diagnostics;
    this.lineCount = text.split('\n').length;
    this.drawGutter();
  }

  /** Puts the caret at the start of a line, counted from 1, and that line in the middle. */
  goTo(line: number): void {
    const { area } = this;
    const start = area.value.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, 0);

    area.setSelectionRange(start, start);
    area.focus();
    area.scrollTo(0, (line - 0.5) * LINE_HEIGHT - area.clientHeight / 2);
  }

  /** Only the numbers in view. */
  private drawGutter() {
    const { scrollTop, clientHeight } = this.area;
    const first = Math.max(0, Math.floor(scrollTop / LINE_HEIGHT));
    const length = Math.min(this.lineCount - first, Math.ceil(clientHeight / LINE_HEIGHT) + 1);
    const numbers = Array.from({ length }, (_, offset) => {
      const line = first + offset + 1;
      const found = this.diagnostics.filter((one) => one.line === line);

      return html`<div class=${found.map(({ severity }) => severity).join(' ')}>${line}</div>`;
    });
    const layout = `
      translate: 0 ${first * LINE_HEIGHT - scrollTop}px;
      width: calc(${String(this.lineCount).length}ch + 22px)`;

    render(html`<div .style=${layout}>${numbers}</div>`, this.gutter);
  }
}
