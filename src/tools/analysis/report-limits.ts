/** `docs/reports.md` states each of these. */

/** Pictures that are given as data URLs do not count. */
export const MAX_TEXT_CHARACTERS = 500_000;
/** With them. */
export const MAX_CONTENT_CHARACTERS = 64_000_000;
export const MAX_FIGURES = 50;
export const MAX_LEGEND_CLASSES = 40;
export const KEPT_REPORTS = 10;
