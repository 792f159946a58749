/** What a page's script does to its map by itself. It counts as part of the site, for one visit. */
import { reversal } from './history.ts';
import { withLine, type ProjectState } from './state.ts';

/** `state`, with what it has in common with `from` made as in `to`. */
const shifted = (state: ProjectState, from: ProjectState, to: ProjectState) =>
  reversal({ edits: [{ before: to, after: from }] })(state);

const without = (state: ProjectState, id: string): ProjectState => ({
  ...state,
  lines: state.lines.filter((line) => line.id !== id),
  visibility: { ...state.visibility, [id]: undefined },
});

export class SetUp {
  /** The site's file with the set-up, and none of the user's edits. */
  base: ProjectState;
  /** The site's file with the edits that came from storage, until the user makes another. */
  restored?: ProjectState;

  constructor(private readonly site: ProjectState) {
    this.base = site;
  }

  /** Notes a step of the set-up, and gives the state to show: the restored edits lie over it. */
  take(before: ProjectState, after: ProjectState): ProjectState {
    const { site, restored } = this;
    if (after === before || after.lent !== before.lent || after.baseUrl !== site.baseUrl)
      return after;

    const base = shifted(after, before, this.base);

    this.base = { ...base, lines: base.lines.filter(({ held }) => !held) };

    return restored && !after.lent ? shifted(restored, site, after) : after;
  }

  /** A restored line is the page's own from now on. */
  adopt(id: string): void {
    const { base, restored } = this;
    const line = restored?.lines.find((one) => one.id === id);
    if (!restored || !line) return;

    this.restored = without(restored, id);
    this.base = withLine(line)(base);
  }

  /** The state as it would be without the set-up. */
  outOf(state: ProjectState): ProjectState {
    if (this.base === this.site) return state;

    const { lent } = state;

    return {
      ...shifted(state, this.base, this.site),
      lent: lent && { own: this.outOf(lent.own), shown: this.outOf(lent.shown) },
    };
  }
}
