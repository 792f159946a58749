/** The choices of a thematic style. Every palette can be read with any common colour blindness. */

export const METHODS = ['categories', 'quantile', 'equal', 'natural'] as const;

/** The first two are for categories, the last three diverge, and the others run from low to high. */
export const PALETTES = [
  'okabe-ito',
  'tol',
  'viridis',
  'cividis',
  'magma',
  'blues',
  'greens',
  'oranges',
  'purples',
  'reds',
  'yellow-red',
  'yellow-blue',
  'blue-red',
  'green-brown',
  'purple-orange',
] as const;

export const MIN_CLASSES = 2;
export const MAX_CLASSES = 20;
