/** The bytes of a file from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Bytes that are cheaper to fetch than to leave out with another request. */
const SMALLEST_GAP = 16 * 1024;
const MAX_REQUESTS = 48;

export const lengthOf = (spans: readonly Span[]) =>
  spans.reduce((sum, { start, end }) => sum + end - start, 0);

const inOrder = <T extends Span>(spans: readonly T[]) =>
  spans.toSorted((a, b) => a.start - b.start);

/** A few spans, in order, that hold all of the given ones. */
export function merged(spans: readonly Span[], gap = SMALLEST_GAP): Span[] {
  const joined: Span[] = [];

  for (const { start, end } of inOrder(spans)) {
    const last = joined.at(-1);

    if (last && start <= last.end + gap) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }

  return joined.length > MAX_REQUESTS ? merged(joined, gap * 2) : joined;
}

/** What `held` lacks of `wanted`. */
export function missing(wanted: Span, held: readonly Span[]): Span[] {
  const gaps: Span[] = [];
  let at = wanted.start;

  for (const { start, end } of inOrder(held)) {
    if (start >= wanted.end) break;
    if (start > at) gaps.push({ start: at, end: start });
    at = Math.max(at, end);
  }

  return at < wanted.end ? [...gaps, { start: at, end: wanted.end }] : gaps;
}
