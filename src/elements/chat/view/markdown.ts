/** The model's Markdown as safe DOM. */
import createPurifier from 'dompurify';
import { createParser, MARKDOWN_TAGS, openInNewTab, SAFE_LINK } from '../../markdown.ts';

const parser = createParser({ html: false });
const { rules } = parser.renderer;

parser.validateLink = (url) => SAFE_LINK.test(url.trim());
// Loading an image would send whatever its URL holds to another server.
rules.image = (tokens, index) => parser.utils.escapeHtml(tokens[index]?.content ?? '');
// A heading in a message has no place in the host page's outline.
rules.heading_open = () => '<p><strong>';
rules.heading_close = () => '</strong></p>';
// Alignment comes as a style attribute, which a Content Security Policy reports even while parsing.
rules.th_open = () => '<th>';
rules.td_open = () => '<td>';

/** An instance of our own, so that the hook does not touch a host that uses the library too. */
const purifier = createPurifier(window);

purifier.addHook('afterSanitizeAttributes', (element) => {
  if (element.localName === 'a') openInNewTab(element);
});

export function renderMarkdown(markdown: string): DocumentFragment | null {
  return purifier.sanitize(parser.render(markdown), {
    ALLOWED_TAGS: MARKDOWN_TAGS,
    ALLOWED_ATTR: ['href', 'start'],
    ADD_URI_SAFE_ATTR: ['start'],
    ALLOWED_URI_REGEXP: SAFE_LINK,
    ALLOW_DATA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
}
