/** Limits of QML styles. `docs/styles.md` lists each. */

/** Of XML elements, and so of rules and of symbols within symbols. */
export const MAX_DEPTH = 100;
export const MAX_IMAGES = 500;
/** Elements that one SVG draws, each use of one counted. */
export const MAX_SVG_ELEMENTS = 5_000;
/** Distinct sets of data-defined values. */
export const MAX_VARIANTS = 10_000;
/** Of a marker, a stroke, an offset or a pattern's cell, in CSS px. */
export const MAX_LENGTH = 256;
export const MAX_WARNINGS = 30;
