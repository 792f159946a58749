/** The bounds of buffers, overlays and measuring. docs/overlay.md states them. */
export const MAX_BUFFER_METERS = 1_000_000;
export const MIN_BUFFER_METERS = 0.01;
export const MAX_MEASURED_POINTS = 500;
/** Of each layer that goes in. */
export const MAX_INPUT_VERTICES = 6_000_000;
export const MAX_RESULT_VERTICES = 15_000_000;
export const MAX_RESULT_ROWS = 1_000_000;
