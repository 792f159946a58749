/** How features look. Everything here can cross a worker boundary. */
import type { Glyph } from '../../glyph.ts';
import type { Phrase } from '../../language.ts';
import type { Address } from '../../network.ts';
import type { METHODS } from '../../palettes.ts';
import type { ShelterStatus } from '../../shelter.ts';
import type { FeatureRef, GeometryKind, Position } from '../contract.ts';
import type { Extrusion } from '../extrude/contract.ts';

/** How a layer looks where a feature's own simplestyle says nothing. Colours are CSS; sizes, px. */
export interface Symbology {
  point: { color: string; size: number; opacity: number; symbol?: string };
  line: { color: string; width: number; opacity: number };
  polygon: {
    fill: string;
    fillOpacity: number;
    stroke: string;
    strokeWidth: number;
    strokeOpacity: number;
  };
  /** Of the layer as a whole. */
  opacity: number;
  /** The field that names a feature. Points fall back to a detected one; others get no label. */
  label?: string;
  /** Labels of the legend's classes that are switched off. */
  hidden?: string[];
  /** Set if its polygons are extruded. The name outlives each change of the layer's data. */
  solid?: string;
  /** Points that crowd each other are shown as one marker with their count. */
  cluster?: boolean;
  /** QGIS scale denominators: shown while `maxScale <= scale <= minScale`. */
  minScale?: number;
  maxScale?: number;
  /** The scale that limits are held against. Default: that of the tile or the screen in question. */
  viewScale?: number;
  /** The data could not be updated, so no shelter's status is known. */
  isStale?: boolean;
}

/** Colour or size by the values of a field. */
export interface Thematic {
  colorBy?: string;
  sizeBy?: string;
  /** Default: quantiles for a field of numbers, else categories. */
  method?: (typeof METHODS)[number];
  classes?: number;
  palette?: string;
}

/** The part of a layer's style that has to be fetched or worked out from its features. */
export interface Styling {
  /** A QML file. It wins over a style that the data file holds, and `thematic` wins over both. */
  qml?: Address | Blob;
  thematic?: Thematic;
  extrude?: Extrusion;
}

/** How a label is written. Colours are CSS; sizes, px. */
export interface Lettering {
  /** As in CSS. */
  font: string;
  size: number;
  color: string;
  halo?: { color: string; width: number };
  /** It is the feature itself: written in full, and whether or not there is room. */
  isWhole?: boolean;
}

/** Something that stands upright on the screen: a pin or a glyph with its label, or a label alone. */
export interface Marker extends FeatureRef, Position {
  label: string;
  /** Default: the map's own. */
  lettering?: Lettering;
  /** Its opacity includes the layer's. */
  pin?: Symbology['point'];
  glyph?: Glyph;
  /** Of the glyph. */
  opacity?: number;
  /** The radius of a symbol that is drawn by other means, which the label keeps clear of. */
  clearance?: number;
  /** Of a shelter, or of all in a cluster. */
  status?: ShelterStatus;
  /** Set if it stands for several points, which come apart after zooming in by that factor. */
  cluster?: { count: number; zoom: number };
}

/** One look that features of a layer have. Colours include their opacity. */
export interface LegendEntry {
  kind: GeometryKind;
  color: string;
  /** A polygon's outline. */
  outline?: string;
  symbol?: string;
  /** The swatch, where colours alone do not tell the look. */
  glyph?: Glyph;
  /** What this look stands for, if anything. Within a layer, it names one class. */
  label?: string;
  /** Shown in place of `label`, for a class that is not named by the data. */
  phrase?: Phrase;
  /** `Symbology.hidden` may list its label. It stays in the legend while it is hidden. */
  switchable?: true;
  count: number;
}
