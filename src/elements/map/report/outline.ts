/** Makes sanitised content a well-formed part of a document, however it was written. */
import { fold } from '../../../text.ts';
import { HEADINGS, SECTIONS } from './sanitize.ts';

/** The report's title is the one heading above. */
const TOP_LEVEL = 2;
const LOWEST_LEVEL = 6;

function rename(element: Element, name: string): void {
  const renamed = element.ownerDocument.createElement(name);

  element.replaceWith(renamed);
  while (element.firstChild) renamed.append(element.firstChild);
}

/** No level is skipped, and the title is not said twice. */
function rankHeadings(content: DocumentFragment, title: string): void {
  const headings = [...content.querySelectorAll(HEADINGS)];
  let above: string[] = [];

  if (headings[0] && fold(headings[0].textContent) === fold(title)) headings.shift()!.remove();
  for (const heading of headings) {
    above = [...above.filter((name) => name < heading.localName), heading.localName];
    rename(heading, `h${Math.min(TOP_LEVEL + above.length - 1, LOWEST_LEVEL)}`);
  }
}

/** A wide table scrolls by itself, and only a `thead` is repeated on each printed page. */
function frameTable(table: HTMLTableElement, label: string): void {
  const frame = table.ownerDocument.createElement('div');
  const first = table.rows[0];
  const isHead = first && [...first.cells].every((cell) => cell.matches('th:not([rowspan])'));

  if (isHead && !table.tHead) table.createTHead().append(first);
  Object.assign(frame, { className: 'report-table', tabIndex: 0, role: 'group', ariaLabel: label });
  table.replaceWith(frame);
  frame.append(table);
}

export function tidy(content: DocumentFragment, title: string, tableLabel: string): void {
  content.querySelectorAll(SECTIONS).forEach((section) => rename(section, 'div'));
  content.querySelectorAll('table').forEach((table) => frameTable(table, tableLabel));
  rankHeadings(content, title);
}

const PHRASING_ONLY = `p, a, pre, ${HEADINGS}`;

/** Puts a block where an image stands, or just after the paragraph or link that cannot hold it. */
export function placeBlock(block: Node, image: Element): void {
  const link = image.closest('a');
  let holder = image;

  for (let up; (up = holder.parentElement?.closest(PHRASING_ONLY));) holder = up;
  holder.after(block);
  image.remove();
  for (const one of [link, holder]) {
    if (!one?.textContent.trim() && !one?.querySelector('img')) one?.remove();
  }
}
