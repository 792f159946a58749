/** What a QML or a thematic style makes of a dataset. It stays in the worker. */
import type { Phrase } from '../../language.ts';
import type { Column } from '../attributes.ts';
import type { LegendEntry, Lettering, Symbology } from '../contract.ts';
import type { Look } from './ink.ts';
import type { OwnStyle } from './simplestyle.ts';

/** A category, a range or a rule. */
export interface StyleClass {
  /** Unique in its layer. A class without one cannot be switched off. */
  label?: string;
  phrase?: Phrase;
}

/** The circumstances in which a look is asked for. */
export interface Viewing {
  style: Symbology;
  scale: number;
  metersPerPixel: number;
  plain: (own: OwnStyle) => Look;
  isHidden: (styleClass: StyleClass) => boolean;
}

export interface Label {
  text: string;
  lettering: Lettering;
}

/** How a class looks in the legend. */
export interface Sample {
  look: Look;
  kind: number;
}

export interface Renderer {
  /** In the order of the legend. */
  classes: StyleClass[];
  /** The scales at which something appears or goes. */
  scaleLimits: number[];
  /** Some size is a length on the ground. */
  readonly usesGround?: boolean;
  /** Those that a feature has at any scale. */
  classesOf(feature: number): StyleClass[];
  /** Undefined if the feature is left off the map, labels and all. */
  lookOf(feature: number, own: OwnStyle, viewing: Viewing): Look | undefined;
  sampleOf(styleClass: StyleClass, viewing: Viewing): Sample;
  /** Absent if the renderer leaves labels to the layer. */
  labelsAt?(viewing: Viewing): ((feature: number) => Label[]) | undefined;
}

/** The features from `first` up to `end`, and what draws them. */
export interface Section {
  first: number;
  end: number;
  renderer: Renderer;
  /** Features that agree in all of these look alike. */
  keys: Column[];
}

/** Features that look alike, whatever the scale and the layer's style. */
export interface Group {
  feature: number;
  own: OwnStyle;
  renderer?: Renderer;
}

export interface Rendering {
  groupOf: Uint32Array;
  groups: Group[];
  renderers: Renderer[];
  /** Of the layer as a whole. */
  opacity: number;
  clusters: boolean;
  /** One entry for each class. */
  legend(viewing: Viewing): LegendEntry[];
}

/** The class of whatever no other class takes. */
export const OTHER: StyleClass = { label: 'Other', phrase: { en: 'Other', ja: 'その他' } };
