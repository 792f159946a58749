/** How figures are written. */

export const ms = (value) => `${Math.round(value).toLocaleString('en')} ms`;
export const megabytes = (value) => `${(value / 1e6).toFixed(1)} MB`;
export const kilobytes = (value) => `${Math.round(value / 1e3).toLocaleString('en')} kB`;
export const times = (value) => `${value.toFixed(2)}×`;

export function median(values) {
  const sorted = values.filter(Number.isFinite).sort((a, b) => a - b);

  return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
}

export const MISSED = 'MISSED';
export const verdictOf = (holds) => (holds ? 'held' : MISSED);

/** The first line is the header. A column with nothing under its header is left out, and so is a table. */
export function markdown(all) {
  if (all.length === 1) return '';

  const isUsed = (_, column) => all.slice(1).some((line) => line[column]);
  const lines = all.map((line) => line.filter(isUsed));
  const widths = lines[0].map((_, column) =>
    Math.max(3, ...lines.map((line) => line[column].length)),
  );

  return lines
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
