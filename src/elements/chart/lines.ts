import { extent } from 'd3-array';
import { scaleLinear, scaleUtc } from 'd3-scale';
import { line } from 'd3-shape';
import { svg } from 'lit';
import type { LineChart } from '../../chart.ts';
import type { Language } from '../../language.ts';
import { levelsOf, percent, renderAxes, type Tick } from './axes.ts';
import { fullFigure, tickTexts } from './figures.ts';
import { STRINGS } from './strings.ts';

type Row = LineChart['rows'][number];

/** Percent. The first and last points stand clear of the plot's edges. */
const SPAN = [2, 98];
const PIXELS_PER_TICK = 60;
/** With more points than this, only one that no line reaches gets a dot. */
const MAX_DOTS = 36;

/** As coarse as the ticks are. The year is left out only where hours are shown. */
function dateTexts(dates: Date[], language: Language): string[] {
  const all = (ending: string) => dates.every((date) => date.toISOString().includes(ending));
  const month = language === 'ja' ? 'numeric' : 'short';
  const format: Intl.DateTimeFormatOptions = all('-01-01T00:00:00')
    ? { year: 'numeric' }
    : all('-01T00:00:00')
      ? { year: 'numeric', month }
      : all('T00:00:00')
        ? { year: 'numeric', month, day: 'numeric' }
        : all(':00.000')
          ? { month, day: 'numeric', hour: 'numeric', minute: 'numeric', hourCycle: 'h23' }
          : { timeStyle: 'medium', hourCycle: 'h23' };

  return dates.map((date) => date.toLocaleString(language, { ...format, timeZone: 'UTC' }));
}

/** Round values, unless they would be finer than the data: then the rows' own labels. */
function ticksOf({ scale, rows }: LineChart, count: number, language: Language) {
  const domain = [rows[0]!.at, rows.at(-1)!.at];
  const own = rows.map(({ at, label }) => ({ at, text: label || STRINGS[language].blank }));
  if (scale === 'order') return own;

  const axis = scale === 'time' ? scaleUtc(domain, SPAN) : scaleLinear(domain, SPAN);
  const round = axis.ticks(count).map(Number);
  if (round.length >= rows.length || round.length < 2) return own;

  const dates = round.map((at) => new Date(at));
  const texts = scale === 'time' ? dateTexts(dates, language) : tickTexts(round, language);

  return round.map((at, tick) => ({ at, text: texts[tick]! }));
}

export function renderLines(chart: LineChart, language: Language) {
  const { series, rows } = chart;
  const figure = fullFigure(language);
  const values = rows.flatMap(({ values }) => values).filter((value) => value !== null);
  const [low = 0, high = 0] = extent(values);
  const levels = levelsOf(low, high, values.every(Number.isInteger));
  const x = scaleLinear([rows[0]!.at, rows.at(-1)!.at], SPAN);

  const marks = series.map((_, place) => {
    const has = (row?: Row) => typeof row?.values[place] === 'number';
    const y = (row: Row) => levels.scale(row.values[place]!);
    const path = line<Row>(({ at }) => x(at), y).defined(has)(rows);
    const dots = rows.filter(
      (row, at) =>
        has(row) && (rows.length <= MAX_DOTS || !(has(rows[at - 1]) || has(rows[at + 1]))),
    );
    const titleOf = (row: Row) => STRINGS[language].named(row.label, figure(row.values[place]!));

    return svg`<g class="chart-series-${place}">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none"><path d=${path ?? ''} /></svg>
      ${dots.map(
        (
          row,
        ) => svg`<circle class="chart-mark" r="3" cx=${percent(x(row.at))} cy=${percent(y(row))}>
          <title>${titleOf(row)}</title></circle>`,
      )}
    </g>`;
  });
  const ticksFor = (width: number): Tick[] =>
    ticksOf(chart, width / PIXELS_PER_TICK, language).map(({ at, text }) => ({
      place: x(at),
      text,
    }));

  return renderAxes({ levels, ticksFor, name: chart.x, marks }, language);
}
