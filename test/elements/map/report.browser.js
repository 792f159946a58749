import { expect } from 'chai';
import { fileNameOf, fileOf } from '../../../src/elements/map/report/file.ts';
import { createPaper } from '../../../src/elements/map/report/paper.ts';

const BASE = 'https://city.example.org/map/';
const CHART = {
  type: 'bar',
  title: 'Seats',
  x: 'Name',
  series: ['Seats'],
  rows: [{ label: 'Hall', values: [80] }],
  notes: [],
  sources: [{ layer: 'Shelters', source: 'The city', updated: '2026-04' }],
};

async function paperOf(content, more, language = 'en') {
  const report = {
    title: 'Briefing',
    content,
    format: 'markdown',
    figures: {},
    sources: [],
    byModel: false,
    made: '2026-05-15T12:00:00.000Z',
    ...more,
  };
  const { paper, warnings } = await createPaper(report, { language, base: new URL(BASE) });
  const all = (selector) => [...paper.querySelector('.report-text').querySelectorAll(selector)];

  return { paper, warnings, all, texts: (selector) => all(selector).map(textOf) };
}

const textOf = (node) => node.textContent.replace(/\s+/g, ' ').trim();

describe("a report's content", () => {
  it('has lists, code, aligned tables and Japanese bold', async () => {
    const { all, texts } = await paperOf(
      '最寄りは**「東小学校」**です。\n\n3. third\n\n`<b style="a">`\n\n| a | b |\n|---|--:|\n| 1<br>2 | 3 |',
    );

    expect(texts('strong')).to.eql(['「東小学校」']);
    expect(all('ol')[0].start).to.equal(3);
    expect(texts('code')).to.eql(['<b style="a">']);
    expect(all('td').map((cell) => [cell.align, cell.childElementCount])).to.eql([
      ['', 1],
      ['right', 0],
    ]);
  });

  it('says its title once, and skips no level of heading', async () => {
    const { paper } = await paperOf('# Briefing\n### A\n###### B\n## C\n#### D\n# E');
    const outline = [...paper.querySelectorAll('h1, h2, h3, h4, h5, h6')];

    expect(outline.map((one) => `${one.localName} ${textOf(one)}`).join()).to.equal(
      'h1 Briefing,h2 A,h3 B,h2 C,h3 D,h2 E',
    );
  });

  it('keeps the words of a whole HTML document, and nothing that runs, loads or is styled', async () => {
    const page = `<!doctype html><html><head><title>Tab</title><base href="/other/">
      <link rel="stylesheet" href="/a.css"><style>p { position: fixed }</style></head>
      <body onload="run()"><header id="top" class="sheet">One</header><script>run()</script>
      <main style="position: fixed"><p onclick="run()" hidden>Two</p><iframe src="/a"></iframe>
      <form action="/a"><input name="key"><button>Send</button></form><svg><image href="/a"/></svg>
      <video poster="/a"></video><a href="javascript:run()">Three</a>
      <table background="/a"><tr><th>Four</th></tr><tr><td colspan="2">Five</td></tr></table></main>`;

    for (const format of ['html', 'markdown']) {
      const content = page.replace(/\n +/g, '\n');
      const { all, texts } = await paperOf(content, { format });
      const own = all('*:not(.report-table)');

      expect(own.map(({ localName }) => localName).join(' ')).to.equal(
        'div div p table thead tr th tbody tr td',
      );
      expect(own.flatMap((one) => one.getAttributeNames())).to.eql(['colspan']);
      expect(texts(':scope > div').join(' ')).to.equal('One Two Three FourFive');
    }
  });

  it('turns views into permalinks, and leaves other sites their own links', async () => {
    const { all, warnings, texts } = await paperOf(
      `[a](view:34.87, 138.32) [b](view:34.87,138.32,300) [c](${BASE}?latitude=1&longitude=2&kasc=x)
      [d](#latitude=3&longitude=4&pitch=-45) [e](https://example.org/?latitude=1&longitude=2)
      [f](view:138.32,34.87) [g](/admin)`,
    );

    expect(all('a.report-view').map(({ href }) => href.replace(BASE, ''))).to.eql([
      '?longitude=138.320000&latitude=34.870000&height=1000.0&pitch=-90.00&heading=0.00',
      '?longitude=138.320000&latitude=34.870000&height=300.0&pitch=-90.00&heading=0.00',
      '?longitude=2.000000&latitude=1.000000&height=2000.0&pitch=-30.00&heading=0.00',
      '?longitude=4.000000&latitude=3.000000&height=2000.0&pitch=-45.00&heading=0.00',
    ]);
    expect(all('a:not(.report-view)').map(({ href, rel }) => [href, rel])).to.eql([
      ['https://example.org/?latitude=1&longitude=2', 'noopener noreferrer'],
    ]);
    expect(texts('p')).to.eql(['a b c d e f g']);
    expect(warnings.join()).to.match(/^"view:138.32,34.87" is not a view/);
  });

  it('leaves a gap with the caption for each image that it cannot show, and says why', async () => {
    const figures = {
      'handle:old': { kind: 'missing', problem: { code: 'notFound', en: 'Expired.' } },
      'picture:0': { kind: 'picture', image: new Blob(['not a picture']) },
    };
    const { all, texts, warnings } = await paperOf(
      'See ![A](/remote.png) [![B](handle:old)](https://example.org/) ![C](picture:0)',
      { figures },
    );

    expect(texts(':scope > *')).to.eql([
      'See',
      'A Images from elsewhere are not loaded.',
      'B This figure is no longer kept.',
      'C This figure cannot be shown.',
    ]);
    expect(all('img, a')).to.eql([]);
    expect(warnings).to.have.length(3).and.include('"handle:old" was left out. Expired.');
  });

  it('refuses more than 50 figures', async () => {
    const refusal = await paperOf('![a][1] '.repeat(51) + '\n\n[1]: map:').catch((error) => error);

    expect(refusal.message).to.equal('The report has 51 figures, and the limit is 50.');
  });
});

describe('around the content', () => {
  it("stand the date, the writer and the sources, a chart's among them", async () => {
    const { paper, all } = await paperOf('Source: my own words', {
      byModel: true,
      figures: { chart: { kind: 'chart', chart: CHART } },
      sources: [{ layer: 'Zones', source: null, updated: null }, ...CHART.sources],
    });

    expect(all('.chart')).to.have.length(1);
    expect(textOf(paper.querySelector('.report-made'))).to.match(/May 1\d, 2026.*Written by AI/);
    expect([...paper.lastElementChild.querySelectorAll('li')].map(textOf)).to.eql([
      'Zones: source unknown, date unknown',
      'Shelters: The city, updated April 2026',
    ]);
  });

  it("says so when a model cited no data, and claims nothing of a page's own report", async () => {
    expect(textOf((await paperOf('a', { byModel: true }, 'ja')).paper)).to.match(
      /AI が作成.*出典の記録がありません/,
    );
    expect(textOf((await paperOf('a')).paper)).not.to.match(/AI|consulted/);
  });
});

describe("a report's file", () => {
  it('keeps its title as text, and its language', async () => {
    const title = '</title><script>run()</script>';
    const { paper } = await paperOf('本文', { title }, 'ja');
    const markup = await (await fileOf(paper, title)).text();
    const file = new DOMParser().parseFromString(markup, 'text/html');

    expect([file.title, file.querySelector('h1').textContent]).to.eql([title, title]);
    expect([file.scripts.length, file.documentElement.lang]).to.eql([0, 'ja']);
  });

  it('has a name that every system accepts', () => {
    expect(['避難所の概況', '../a:b*.exe', '...', 'NUL', '𠮷'.repeat(200)].map(fileNameOf)).to.eql([
      '避難所の概況.html',
      'a b exe.html',
      'report.html',
      'report.html',
      `${'𠮷'.repeat(60)}.html`,
    ]);
  });
});
