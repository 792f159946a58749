import { expect } from 'chai';
import { renderMarkdown } from '../../../src/elements/chat/view/markdown.ts';

const all = (markdown, selector) => [...renderMarkdown(markdown).querySelectorAll(selector)];
const texts = (markdown, selector) => all(markdown, selector).map((node) => node.textContent);

describe("a model's Markdown", () => {
  it('is bold beside Japanese brackets', () => {
    expect(texts('最寄りは**「焼津東小学校」**で、**420 m（直線）**です。', 'strong')).to.eql([
      '「焼津東小学校」',
      '420 m（直線）',
    ]);
  });

  it('shows HTML as text', () => {
    const markup = '<img src=x onerror=alert(1)><script>alert(1)</script><b style="top:0">b</b>';

    expect(all(markup, ':not(p)')).to.eql([]);
    expect(texts(markup, 'p')).to.eql([markup]);
  });

  it('loads no image, and keeps its description', () => {
    const markdown = '![A map](http://127.0.0.1/leak.png)';

    expect(all(markdown, 'img, a')).to.eql([]);
    expect(texts(markdown, 'p')).to.eql(['A map']);
  });

  it('links only to the web, mail and phone, in a new tab with no referrer', () => {
    const unsafe = [
      'javascript:alert(1)',
      'JaVa&#83;cript:a',
      'data:text/html,a',
      '/out',
      '//host',
    ];
    const safe = ['https://example.org/', 'mailto:a@example.org', 'tel:119'];
    const links = all([...unsafe, ...safe].map((url) => `[go](${url})`).join(' '), 'a');

    expect(links.map((link) => link.getAttribute('href'))).to.eql(safe);
    for (const link of links)
      expect(link).to.include({ target: '_blank', rel: 'noopener noreferrer' });
  });

  it('ends a bare address where the Japanese sentence goes on', () => {
    const markdown =
      '詳しくは https://example.org/bousai をご覧ください（https://example.org/a）。https://example.org/bです。';

    expect(all(markdown, 'a').map((link) => link.href)).to.eql([
      'https://example.org/bousai',
      'https://example.org/a',
      'https://example.org/b',
    ]);
    expect(renderMarkdown(markdown).textContent.trim()).to.equal(markdown);
  });

  it('draws tables and lists without a style attribute or a heading', () => {
    const markdown = '# Shelters\n\n| a | b |\n|:-:|--:|\n| 1 | 2 |\n\n3. third';

    expect(texts(markdown, 'td')).to.eql(['1', '2']);
    expect(all(markdown, 'ol')[0].start).to.equal(3);
    expect(all(markdown, '[style], h1')).to.eql([]);
  });
});
