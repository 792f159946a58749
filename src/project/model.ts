/** What a `.kasc` file declares, once read. */
import type { Bbox, DataSource, Symbology } from '../data/contract.ts';
import type { Phrase } from '../language.ts';
import type { Pose } from './camera.ts';

/** One line of the file. Its id outlives edits, and is the id of what the line declares. */
export interface Line {
  id: string;
  text: string;
}

export interface Diagnostic {
  /** Counted from 1. */
  line: number;
  /** An error: the line is not used. A warning: part of it is not. */
  severity: 'error' | 'warning';
  message: Phrase;
}

export interface Titled {
  id: string;
  /** The last part of the title. */
  title: string;
  /** The title as written, with its group. */
  fullTitle: string;
  /** The other parts, joined as `A / B`. */
  group: string;
  /** Whether showing one member of the group hides the others. */
  exclusive: boolean;
}

export interface TileSource {
  kind: 'tiles';
  /** A `{z}/{x}/{y}` template. */
  url: string;
  minZoom: number;
  maxZoom: number;
  tileSize: 256 | 512;
  opacity: number;
  bbox?: Bbox;
}

export interface VectorSource extends Omit<DataSource, 'from'> {
  kind: 'vector';
  /** Two layers on one file are read apart, so that every hit names its own layer. */
  layerId: string;
  /** A URL, or the data itself. */
  from: string | Blob;
  style: Symbology;
  /** What the popup lists, in order; by default all that is not empty. */
  popupFields?: string[];
}

export interface UnsupportedSource {
  kind: 'unsupported';
  url?: string;
}

export interface Layer extends Titled {
  /** The line's type; `tile` for `xyz`, and `data` for a temporary layer. */
  type: string;
  source: TileSource | VectorSource | UnsupportedSource;
  attribution: string;
  /** Whether it shows until someone switches it. */
  on: boolean;
  warnings: Phrase[];
  aiGenerated?: boolean;
}

export interface Basemap extends Titled {
  source: TileSource | { kind: 'none' } | { kind: 'transparent' };
  attribution: string;
}

export interface CameraPreset {
  name: string;
  pose: Pose;
}

export interface Theme {
  name: string;
  /** Titles of the layers that it shows; `*` is all. */
  titles: string[];
}

export interface Project {
  title: string;
  background?: string;
  /** From the top layer down. */
  layers: Layer[];
  /** Starting with `none` and `transparent`. */
  basemaps: Basemap[];
  defaultBasemap: string;
  presets: CameraPreset[];
  themes: Theme[];
  /** Options of the last `default_style` line of each kind. */
  defaultStyles: DefaultStyles;
  diagnostics: Diagnostic[];
}

export type DefaultStyles = Partial<Record<'point' | 'line' | 'polygon', Map<string, string>>>;

/** The URL that a layer or basemap is read from, if it has one. */
export function urlOf({ source }: Layer | Basemap): string | undefined {
  if (source.kind === 'vector') return typeof source.from === 'string' ? source.from : undefined;

  return 'url' in source ? source.url : undefined;
}
