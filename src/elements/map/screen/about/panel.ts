import { css } from 'lit';
import { FileCache } from '../../project-files.ts';
import type { Panel } from '../more-panels.ts';
import type { Ui } from '../ui.ts';
import { renderFiles } from './files.ts';
import { readPage } from './page.ts';

const styles = css`
  .info {
    line-height: 1.6;

    :is(p, ul, ol, dl, pre, blockquote, figure, details, hr, .chips, .report-table) {
      margin: 8px 0;
    }

    :is(h2, h3, h4, h5, h6) {
      margin: 12px 0 4px;
      padding: 0;
      color: inherit;
      font-size: 16px;
    }

    :is(h3, h4, h5, h6) {
      color: var(--muted);
      font-size: 14px;
    }

    :is(ul, ol) {
      padding-left: 1.4em;
      list-style: revert;
    }

    dl div {
      display: block;
    }

    a {
      color: var(--accent);
    }

    img {
      max-width: 100%;
      height: auto;
      background: #fff;
      vertical-align: middle;
    }

    pre {
      white-space: pre-wrap;
    }

    summary {
      padding: 10px 0;
      cursor: pointer;
    }

    .report-table {
      overflow-x: auto;
    }

    table {
      border-collapse: collapse;
      font-size: 14px;
      overflow-wrap: normal;
    }

    :is(th, td) {
      min-width: 4em;
      padding: 4px 8px;
      border: 1px solid var(--line);
    }

    [aria-pressed='true'] {
      border-color: var(--accent);
      box-shadow: inset 0 0 0 1px var(--accent);
      color: var(--accent);
      font-weight: 700;
    }
  }
`;

export function create({ session, language }: Ui): Panel {
  const pages = new FileCache<Node>(
    ({ url }) => readPage(url, session.layers.policy, language),
    session.projects.changed,
  );

  return { styles: [styles], render: (ui) => renderFiles(ui, 'info', pages) };
}
