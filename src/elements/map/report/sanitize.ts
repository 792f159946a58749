/** A report's content as safe DOM. It belongs to an inert document, in which nothing loads. */
import createPurifier, { type Config } from 'dompurify';
import type { Report } from '../../../tools/analysis/report.ts';
import { createParser, MARKDOWN_TAGS } from '../../markdown.ts';

export const HEADINGS = 'h1, h2, h3, h4, h5, h6';
/** They would be landmarks of the host page. */
export const SECTIONS = 'main, header, footer, nav, aside, article, section';
const MORE_TAGS =
  'div, span, b, i, u, del, ins, mark, small, sub, sup, kbd, q, cite, ruby, rt, rp, dl, dt, dd, caption, tfoot, figure, figcaption, img';
const ATTRIBUTES = ['href', 'src', 'alt', 'start', 'colspan', 'rowspan', 'scope', 'align'];

const parser = createParser({ html: true });
const purifier = createPurifier(window);

// Each address is judged after sanitising, in the same way as one that came as HTML.
parser.validateLink = () => true;
for (const cell of ['th', 'td']) {
  parser.renderer.rules[`${cell}_open`] = (tokens, index) => {
    const side = String(tokens[index]!.attrGet('style') ?? '').split(':')[1];

    return side ? `<${cell} align="${side}">` : `<${cell}>`;
  };
}

/**
 * A Content Security Policy reports these even while they are parsed, so they get names that mean
 * nothing. Safety does not rest on this: the purifier allows neither name.
 */
function withoutViolations(markup: string): string {
  return markup
    .replace(/<(\/?)style(?=[\s/>])/gi, '<$1noembed')
    .replace(/<base(?=[\s/>])/gi, '<wbr')
    .replace(/<[a-z][^<>]*/gi, (tag) => tag.replace(/(?<=[\s"'/])style(?=\s*=)/gi, 'unstyled'));
}

/** A space would end the address, and a pair of coordinates invites one. */
const withTightViews = (markdown: string) =>
  markdown.replace(/\]\(view:[\d ,.+-]+\)/g, (link) => link.replaceAll(' ', ''));

export function sanitize(
  { content, format }: Pick<Report, 'content' | 'format'>,
  extras?: Pick<Config, 'ADD_TAGS' | 'ADD_ATTR'>,
) {
  const markup = format === 'html' ? content : parser.render(withTightViews(content));

  return purifier.sanitize(withoutViolations(markup), {
    ALLOWED_TAGS: [...MARKDOWN_TAGS, ...[HEADINGS, SECTIONS, MORE_TAGS].join(', ').split(', ')],
    ALLOWED_ATTR: ATTRIBUTES,
    ...extras,
    ADD_FORBID_CONTENTS: ['button', 'select', 'textarea'],
    ALLOW_UNKNOWN_PROTOCOLS: true,
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  })!;
}
