import { sendKeys } from '@web/test-runner-commands';
import axe from 'axe-core';
import { expect } from 'chai';
import { render } from 'lit';
import { chartStyles, renderChart } from '../../../src/elements/chart/chart.ts';

const COMMON = { title: 'AEDs', x: 'area', notes: [], sources: [], layers: ['AED'], sql: 'q' };
const BARS = {
  ...COMMON,
  type: 'bar',
  series: ['n'],
  rows: [
    ['大井川南地区吉永・利右衛門・高新田連合自治会', 3_000_000],
    ['<b>b</b>', -1_000_000],
    ['', null],
    ['twin', 0],
    ['twin', 0.0012345],
  ].map(([label, value]) => ({ label, values: [value] })),
};
const BINS = {
  ...COMMON,
  type: 'histogram',
  bins: [
    { from: 0, to: 5, count: 2 },
    { from: 5, to: 10, count: 1, closed: true },
  ],
};
const LINE = {
  ...COMMON,
  type: 'line',
  scale: 'time',
  series: ['a', 'b'],
  rows: Array.from({ length: 60 }, (_, day) => ({
    label: `day ${day}`,
    at: Date.UTC(2024, 11, day),
    values: [day === 30 ? null : day, 5],
  })),
};

const settled = () => new Promise((resolve) => requestAnimationFrame(resolve));
const said = (en) => ({ en, ja: en });

describe('a chart', () => {
  let main;
  const all = (selector) => [...main.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent.trim());
  const boxes = (selector) => all(selector).map((node) => node.getBoundingClientRect());
  const pressed = () => all('button').findIndex(({ ariaPressed }) => ariaPressed === 'true');

  beforeEach(() => {
    document.adoptedStyleSheets = [chartStyles.styleSheet];
    main = document.body.appendChild(document.createElement('main'));
    main.style.width = '340px';
  });
  afterEach(() => main.remove());

  it('draws bars to scale on both sides of zero, and none for zero or no value', () => {
    render(renderChart(BARS, 'en'), main);

    const [gain, loss, tiny, ...others] = boxes('.chart-mark');

    expect(gain.width / loss.width).to.be.closeTo(3, 0.05);
    expect(loss.right).to.be.closeTo(gain.left, 0.5);
    expect(tiny.width).to.be.above(0);
    expect(others).to.eql([]);
    expect(texts('.chart-figure')).to.eql(['3,000,000', '-1,000,000', 'no value', '0', '0.00123']);
    expect(texts('tbody th').slice(1, 3)).to.eql(['<b>b</b>', '(blank)']);
    expect(texts('td').at(-1)).to.equal('0.0012345');
    expect(all('button, [style]')).to.eql([]);
    expect(main.scrollWidth).to.equal(340);
  });

  it('breaks a line at a missing value, and keeps its dates apart at any width', () => {
    render(renderChart(LINE, 'en'), main);
    expect(
      all('.chart-plot path').map((path) => path.getAttribute('d').split('M').length - 1),
    ).to.eql([2, 1]);

    for (const width of ['300px', '700px']) {
      main.style.width = width;

      const ticks = boxes('.chart-ticks text').filter(({ width }) => width > 0);

      expect(ticks.length).to.be.above(1);
      ticks.slice(1).forEach(({ left }, at) => expect(left).to.be.above(ticks[at].right));
    }
  });

  it('is one tab stop, whose arrow keys choose a bar to press and release', async () => {
    const calls = [];
    const onPick = async ({ args }) => (calls.push(args), said(args.rows ? 'Found' : 'Cleared'));

    render(renderChart(BARS, 'en', onPick), main);
    all('button')[0].focus();
    for (const press of ['End', 'ArrowDown', 'ArrowUp', 'Enter']) await sendKeys({ press });

    expect([pressed(), ...texts('[role=status]')]).to.eql([3, 'Found']);
    expect(document.activeElement.ariaLabel).to.equal('twin: n 0');
    expect(all('button[tabindex="0"]')).to.eql([document.activeElement]);

    await sendKeys({ press: 'Space' });
    expect([pressed(), ...texts('[role=status]')]).to.eql([-1, 'Cleared']);
    expect(calls).to.eql([
      {
        sql: 'q',
        layers: ['AED'],
        rows: [
          { column: 'area', label: 'twin' },
          { column: 'n', value: 0 },
        ],
      },
      {},
    ]);
  });

  it('follows the last press, and lets go when that fails or its highlight ends', async () => {
    const answers = [];
    const ending = Promise.withResolvers();
    const state = async () => (await settled(), [pressed(), ...texts('[role=status]')]);

    render(
      renderChart(BINS, 'en', () => new Promise((answer) => answers.push(answer))),
      main,
    );
    all('button').forEach((button) => button.click());
    answers[1]({ ...said('Second'), ended: ending.promise });
    answers[0]({ ...said('Stopped'), ok: false });
    expect(await state()).to.eql([1, 'Second']);

    ending.resolve();
    expect(await state()).to.eql([-1, '']);

    all('button')[0].click();
    answers[2]({ ...said('Gone'), ok: false });
    expect(await state()).to.eql([-1, 'Gone']);
  });

  it('passes axe, light and dark, with buttons and without', async () => {
    const charts = [BARS, BINS, LINE, { ...BARS, rows: [] }];

    for (const [colorScheme, onPick] of [['light'], ['dark', () => said('')]]) {
      Object.assign(main.style, { colorScheme, color: 'CanvasText' });
      render(
        charts.map((chart) => renderChart(chart, 'ja', onPick)),
        main,
      );
      all('details').forEach((details) => (details.open = true));

      const { violations } = await axe.run(main);

      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).to.eql([]);
    }
    expect(texts('.chart-of-histogram ~ details tbody th')).to.eql([
      '0 以上 5 未満',
      '5 以上 10 以下',
    ]);
  });
});
