/** The model's Markdown as safe DOM. What a model writes may have been dictated by any data it read. */
import createPurifier from 'dompurify';
import MarkdownIt from 'markdown-it';
import cjkFriendly from 'markdown-it-cjk-friendly';

const SAFE_LINK = /^(https?:\/\/|mailto:|tel:)/i;
const TAGS = 'p br strong em s code pre blockquote ul ol li a hr table thead tbody tr th td';

// CommonMark does not see **「bold」**です as bold: the plugin's rules for CJK text do.
const parser = new MarkdownIt({ html: false, linkify: true, breaks: true }).use(cjkFriendly);
const { rules } = parser.renderer;
const matchAtStart = parser.linkify.matchAtStart.bind(parser.linkify);

parser.validateLink = (url) => SAFE_LINK.test(url.trim());
// Japanese puts no space after a bare address, so it ends where its ASCII does.
parser.linkify.matchAtStart = (text) => matchAtStart(text.replace(/[^!-~].*/s, ''));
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
  if (element.localName !== 'a') return;

  element.setAttribute('target', '_blank');
  element.setAttribute('rel', 'noopener noreferrer');
  // A link's words can say anything, so its address is there to see.
  element.setAttribute('title', element.getAttribute('href') ?? '');
});

export function renderMarkdown(markdown: string): DocumentFragment | null {
  return purifier.sanitize(parser.render(markdown), {
    ALLOWED_TAGS: TAGS.split(' '),
    ALLOWED_ATTR: ['href', 'start'],
    ADD_URI_SAFE_ATTR: ['start'],
    ALLOWED_URI_REGEXP: SAFE_LINK,
    ALLOW_DATA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
}
