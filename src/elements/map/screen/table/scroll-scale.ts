/** Browsers cap an element's height, at under 10 million px on a dense screen. */
const MAX_EXTENT = 4_000_000;
/** At each end, this many pixels of the scrollbar's range are to scale. */
const EDGE = 20_000;
/** A longer move is a drag of the scrollbar; a shorter one, a wheel or a finger. */
const LONGEST_STEP = 1_500;

/** Carries a position from one range to another, keeping its distance from an end that is near. */
function convert(position: number, from: number, to: number): number {
  if (from === to || position <= EDGE) return position;
  if (position >= from - EDGE) return to - (from - position);

  return EDGE + ((position - EDGE) * (to - 2 * EDGE)) / (from - 2 * EDGE);
}

/**
 * Lets content of any height scroll in an element of limited height. The scrollbar spans all of it,
 * yet a wheel or a finger moves it pixel for pixel, so that no row is skipped.
 */
export class ScrollScale {
  /** Pixels of content above the viewport. */
  top = 0;
  /** The element's own position that `top` goes with. */
  scrollTop = 0;
  /** The height to give the element's content. */
  extent = 0;
  private range = 0;
  private scrollRange = 0;

  resize(contentHeight: number, viewportHeight: number): void {
    const range = Math.max(0, contentHeight - viewportHeight);

    this.extent = Math.min(contentHeight, MAX_EXTENT);
    this.scrollRange = Math.max(0, this.extent - viewportHeight);
    if (range === this.range) return;

    this.range = range;
    this.moveTo(this.top);
  }

  /** Follows the element. */
  scrolled(scrollTop: number): void {
    const step = scrollTop - this.scrollTop;
    const isAtEnd = scrollTop < 1 || scrollTop > this.scrollRange - 1;

    this.scrollTop = scrollTop;
    this.top =
      isAtEnd || Math.abs(step) > LONGEST_STEP
        ? Math.round(convert(scrollTop, this.scrollRange, this.range) - scrollTop) + scrollTop
        : this.top + step;
  }

  /** Sets `scrollTop` to where the element must be put. */
  moveTo(top: number): void {
    this.top = Math.round(Math.max(0, Math.min(top, this.range)));
    this.scrollTop = Math.round(convert(this.top, this.range, this.scrollRange));
  }
}
