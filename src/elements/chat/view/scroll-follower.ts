/** How far from the end, in pixels, still counts as being at it. */
const END_SLACK = 24;

/** Keeps a log at its end as it grows, unless the reader has scrolled back. */
export class ScrollFollower {
  private isFollowing = true;
  private lastTop = 0;
  private log?: Element;
  private readonly sizes = new ResizeObserver(() => this.catchUp());

  /** For `ref`: watches the log and its one child, and lets go when they leave the page. */
  readonly attach = (log?: Element): void => {
    this.sizes.disconnect();
    this.log = log;
    if (!log) return;

    this.sizes.observe(log);
    if (log.firstElementChild) this.sizes.observe(log.firstElementChild);
  };

  readonly onScroll = (): void => {
    if (!this.log) return;

    const { scrollTop, scrollHeight, clientHeight } = this.log;
    // Our own scrolling is reported late, when the log may have grown again: only going back counts.
    if (scrollHeight - scrollTop - clientHeight < END_SLACK) this.isFollowing = true;
    else if (scrollTop < this.lastTop) this.isFollowing = false;
    this.lastTop = scrollTop;
  };

  /** What the reader has just unfolded should stay where it is. */
  pause(): void {
    this.isFollowing = false;
  }

  follow(): void {
    this.isFollowing = true;
    this.catchUp();
  }

  private catchUp() {
    if (this.log && this.isFollowing) this.log.scrollTop = this.log.scrollHeight;
  }
}
