import { css } from 'lit';
import { figureStyles, tableStyles } from './figure-styles.ts';

/** Around the paper in a file or in print, where there are no tokens. */
export const pageStyles = css`
  @page {
    size: A4;
    margin: 18mm 16mm;
  }

  :root {
    --accent: #0b5cad;
    --surface: #fff;
    --tint: #f1f4f8;
    --muted: #55616f;
    --line: #c5ccd6;
    --warning: #7a4b00;

    background: var(--surface);
    color: #1b2430;
    color-scheme: only light;
    font-family: system-ui, 'Hiragino Sans', 'Noto Sans JP', 'Noto Sans CJK JP', sans-serif;
  }

  body {
    margin: 32px 20px;
  }

  @media print {
    body {
      margin: 0;
    }
  }
`;

const text = css`
  .report-paper {
    max-width: 720px;
    margin: auto;
    font-size: 16px;
    line-height: 1.7;
    overflow-wrap: break-word;
  }

  .report-paper :where(h1, h2, h3, h4, h5, h6) {
    margin: 1.4em 0 0.4em;
    font-size: 1em;
    line-height: 1.35;
    break-after: avoid;
  }

  .report-paper h1 {
    margin-top: 0;
    font-size: 1.55em;
  }

  .report-text h2 {
    font-size: 1.25em;
  }

  .report-text h3 {
    font-size: 1.1em;
  }

  .report-paper :where(p, ul, ol, dl, pre, blockquote, figure, .report-table) {
    margin: 0.8em 0;
  }

  .report-paper :where(ul, ol, dd) {
    padding-inline-start: 1.6em;
    list-style: revert;
  }

  .report-paper :where(li > *, dd) {
    margin: 0;
  }

  .report-paper dt {
    font-weight: 600;
  }

  .report-paper a {
    color: var(--accent);
  }

  /* A pin. */
  .report-view::before {
    display: inline-block;
    width: 0.7em;
    height: 0.7em;
    box-sizing: border-box;
    margin-inline: 0.15em 0.25em;
    border: 0.2em solid;
    border-radius: 50% 50% 50% 0;
    rotate: -45deg;
    translate: 0 -0.1em;
    content: '';
  }

  .report-paper blockquote {
    padding-inline-start: 1em;
    border-inline-start: 3px solid var(--line);
  }

  .report-paper hr {
    margin: 1.5em 0;
    border: 0;
    border-top: 1px solid var(--line);
  }

  .report-paper :where(pre, :not(pre) > code) {
    padding: 0.1em 0.3em;
    border-radius: 6px;
    background: var(--tint);
    font-size: 0.875em;
  }

  .report-paper pre {
    padding: 0.7em 0.9em;
    white-space: pre-wrap;
  }

  .report-paper .report-made {
    display: grid;
    margin: 0 0 1.2em;
    padding-bottom: 0.8em;
    border-bottom: 1px solid var(--line);
  }

  .report-made,
  .report-sources {
    color: var(--muted);
    font-size: 0.85em;
    line-height: 1.55;
  }

  .report-sources {
    margin-top: 2.5em;
    border-top: 1px solid var(--line);
  }

  .report-sources > * {
    margin: 0.7em 0 0;
  }
`;

const print = css`
  @media print {
    .report-paper {
      max-width: none;
      font-size: 10.5pt;
    }

    .report-paper :is(tr, .report-sources li) {
      break-inside: avoid;
    }

    .report-table {
      overflow: visible;
    }

    /* Paper does not scroll, so a wide table has to fit. */
    .report-table :is(th, td) {
      min-width: 0;
      overflow-wrap: anywhere;
    }

    .report-picture {
      max-height: 140mm;
    }
  }
`;

export const paperStyles = css`
  ${text}
  ${tableStyles}
  ${figureStyles}
  ${print}
`;
