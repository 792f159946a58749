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
const MAX_TYPED_DATE = 12;

/** As coarse as the dates are. Days and hours say their year or day once, which leaves room for more. */
function dateTexts(moments: number[], language: Language): string[] {
  const dates = moments.map((moment) => new Date(moment));
  const all = (ending: string) => dates.every((date) => date.toISOString().includes(ending));
  const year = { year: 'numeric' } as const;
  const month = { month: language === 'ja' ? 'numeric' : 'short' } as const;
  const day = { ...month, day: 'numeric' } as const;
  const second = all(':00.000') ? undefined : 'numeric';
  const time = { hour: 'numeric', minute: 'numeric', second, hourCycle: 'h23' } as const;
  const write = (date: Date, format: Intl.DateTimeFormatOptions) =>
    date.toLocaleString(language, { ...format, timeZone: 'UTC' });

  if (all('-01-01T00:00:00')) return dates.map((date) => write(date, year));
  if (all('-01T00:00:00')) return dates.map((date) => write(date, { ...year, ...month }));

  const [period, detail] = all('T00:00:00') ? [year, day] : [day, time];

  return dates.map((date, tick) =>
    write(
      date,
      tick > 0 && write(date, period) === write(dates[0]!, period)
        ? detail
        : { ...period, ...detail },
    ),
  );
}

/** Names and a few dates stand as they were typed. Otherwise round values, no finer than the data. */
function ticksOf({ scale, rows }: LineChart, count: number, language: Language) {
  const areShort = rows.every(({ label }) => label.length <= MAX_TYPED_DATE);

  if (scale === 'order' || (scale === 'time' && rows.length <= MAX_DOTS && areShort)) {
    return rows.map(({ at, label }) => ({ at, text: label || STRINGS[language].blank }));
  }

  const domain = [rows[0]!.at, rows.at(-1)!.at];
  const axis = scale === 'time' ? scaleUtc(domain, SPAN) : scaleLinear(domain, SPAN);
  const round = axis.ticks(count).map(Number);
  const areTooFine =
    round.some((at) => !Number.isInteger(at)) && rows.every(({ at }) => Number.isInteger(at));
  const places = areTooFine || round.length < 2 ? rows.map(({ at }) => at) : round;
  const texts = (scale === 'time' ? dateTexts : tickTexts)(places, language);

  return places.map((at, tick) => ({ at, text: texts[tick]! }));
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
