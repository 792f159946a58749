/** A report away from the map: as one HTML file, or on paper. */
import { dataUrlOf } from '../../../data-url.ts';
import { chartStyles } from '../../chart/chart.ts';
import { originals } from './figures.ts';
import { pageStyles, paperStyles } from './paper-styles.ts';

const POLICY =
  "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const STYLES = [pageStyles, paperStyles, chartStyles].map(({ cssText }) => cssText).join('');
/** At four bytes each, this many are within every file system's limit. */
const MAX_NAME_LETTERS = 60;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

export function fileNameOf(title: string): string {
  const words = title.replace(/[\p{C}\\/:*?"<>|.~\s]+/gu, ' ').trim();
  const name = [...words].slice(0, MAX_NAME_LETTERS).join('').trim();

  return `${!name || WINDOWS_DEVICE.test(name) ? 'report' : name}.html`;
}

/** Takes the paper apart. */
export async function fileOf(paper: HTMLElement, title: string): Promise<Blob> {
  // Images that are made in an inert document do not load, so the page's own policy has no say.
  const inert = document.implementation.createHTMLDocument(title);

  for (const canvas of inert.body.appendChild(paper).querySelectorAll('canvas')) {
    const image = inert.createElement('img');
    const original = originals.get(canvas);
    const { className, width, height, ariaLabel } = canvas;

    Object.assign(image, { className, width, height, alt: ariaLabel ?? '' });
    image.src = original ? await dataUrlOf(original) : canvas.toDataURL();
    canvas.replaceWith(image);
  }

  const comments = inert.createNodeIterator(paper, NodeFilter.SHOW_COMMENT);
  for (let comment; (comment = comments.nextNode() as Comment | null);) comment.remove();

  const page = `<!doctype html>
<html lang="${paper.lang}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
${inert.querySelector('title')!.outerHTML}
<style>${STYLES}</style>
<main>${paper.outerHTML}</main>
</html>
`;

  return new Blob([page], { type: 'text/html' });
}

/**
 * Prints from a frame, which leaves the host page out. The frame has that page's policy, so it is
 * given nodes and a constructed style sheet, and not the file.
 */
export function print(paper: HTMLElement, title: string, holder: HTMLElement): void {
  const frame =
    holder.querySelector('iframe') ?? holder.appendChild(document.createElement('iframe'));
  const view = frame.contentWindow as typeof window;
  const sheet = new view.CSSStyleSheet();

  sheet.replaceSync(STYLES);
  Object.assign(view.document, { title, adoptedStyleSheets: [sheet] });
  view.document.body.replaceChildren(paper);
  view.print();
}
