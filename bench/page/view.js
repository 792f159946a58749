/** The one view and the one look that every contender is given. */

export const VIEWPORT = { width: 800, height: 600 };
export const CENTER = { longitude: 137, latitude: 35.25 };
export const CAMERA_HEIGHT = 40_000;
/** From here the view holds about a 350th of the data. */
export const CLOSE_HEIGHT = 1_600;
/** Cesium's camera sees 60 degrees across. */
export const METERS_PER_PIXEL = (2 * CAMERA_HEIGHT * Math.tan(Math.PI / 6)) / VIEWPORT.width;
/** The data lies within this many pixels around the centre. */
export const DATA_PIXELS = { width: 600, height: 440 };

export const BACKGROUND = '#ffffff';
export const FIRST_COLOR = '#0000ff';
export const SECOND_COLOR = '#ff0000';
/** Keeps half of the features. */
export const FILTER = { field: 'floors', min: 7 };
export const LINE_WIDTH = 1;
export const DOT_DIAMETER = 2;
