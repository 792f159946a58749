/** What the data worker offers. Everything here can cross a worker boundary. */
import type { Match } from '../chart.ts';
import type { Problem } from '../errors.ts';
import type { Format } from '../formats.ts';
import type { Phrase } from '../language.ts';
import type { Address } from '../network.ts';
import type { Hazard, Shelter, ShelterColumns, ShelterStatus } from '../shelter.ts';
import type { Analysis, AnalysisRequest } from './analysis/contract.ts';
import type { Solids } from './extrude/contract.ts';
import type { ChartRequest, Plot } from './query/chart.ts';
import type { AtAnswer, AtQuery } from './query/at.ts';
import type { FieldValues } from './query/field-values.ts';
import type { QueryAnswer, QueryRequest } from './query/layer-query.ts';
import type { TablePage, TableQuery } from './query/table.ts';
import type { LayerQuery } from './sql/contract.ts';
import type { LegendEntry, Marker, Styling, Symbology } from './style/contract.ts';
import type { Rows, Sorted, SortRequest } from './tile-rows.ts';

export type * from './style/contract.ts';

/** West, south, east, north, in degrees. West exceeds east when it crosses the antimeridian. */
export type Bbox = [west: number, south: number, east: number, north: number];

export interface Position {
  latitude: number;
  longitude: number;
}

export type GeometryKind = 'point' | 'line' | 'polygon';
export type Properties = Record<string, unknown>;

/** What a layer's line says about how its file is to be read. */
export interface ReadOptions {
  /** The table, sheet, object or member file to read. Default: all that have features. */
  table?: string;
  /** Columns to take the geometry from, in place of the detected ones. */
  geom?: string;
  lon?: string;
  lat?: string;
  /** The coordinate system, such as `EPSG:6676`, in place of the file's own. */
  crs?: string;
  /** Parquet columns that hold each row's bounds: xmin, xmax, ymin, ymax. */
  covering?: string[];
  /** Which of the styles in a GeoPackage to use. Default: its default. */
  styleName?: string;
  /** A table is welcome even if it has no positions, as it is in SQL. */
  isTable?: boolean;
  /** An indexed file need only give the features that meet this box. */
  view?: Bbox;
}

export interface FileSource extends ReadOptions {
  /** A snapshot holds computed features. */
  format: Format | 'snapshot';
  /** A file to fetch, or its bytes. */
  from: Address | Blob;
  /** Tells a Blob from others, since each message makes a new copy of it. */
  blobId?: string;
}

export interface QuerySource {
  format: 'sql';
  sql: string;
  /** By the ids that `filesIn` gives. The query can read nothing else. */
  files: Record<string, FileSource>;
}

/** Where the addresses in one field were found, or why they were not. */
export interface Geocoded {
  field: string;
  found: ReadonlyMap<string, (Position & { title: string }) | Phrase>;
}

/** What is done with the features once they are read. */
export interface Recipe extends Styling {
  geocoded?: Geocoded[];
  /** Written over the properties of every feature. */
  stamp?: Properties;
  /** An SQL condition. */
  where?: string;
  /** What `:bbox` stands for in SQL. Default: the world. */
  queryView?: Bbox;
  limit?: number;
  /** `limit` caps what is drawn of `queryView`, and not the layer. */
  limitsView?: boolean;
  columns?: string[];
  /** Read before `columns` drops any. */
  shelter?: ShelterColumns;
  /** With no `qml`, one of the same name beside the file is used if it is there. */
  sidecar?: boolean;
  /** Styles inside the file, simplestyle among them, are not used. */
  plain?: boolean;
}

export type DataSource = (FileSource | QuerySource) & Recipe;

export interface LoadOptions {
  /** False: files that another key holds are used without asking their server. */
  revalidate?: boolean;
  /** The key that this load is to replace. Its classes keep their colours. */
  follows?: string;
}

/** Bytes that have arrived, or rows that are done. */
export interface Progress {
  done: number;
  total?: number;
}

export interface DatasetInfo {
  /** Features that have a geometry. */
  featureCount: number;
  counts: Record<GeometryKind, number>;
  bbox: Bbox | null;
  /** What to frame, where a few mistyped positions stretch `bbox`. */
  focus?: Bbox;
  fields: string[];
  /** What was repaired or left out, with line or feature numbers. */
  warnings: Phrase[];
  /** The `Last-Modified` of its file, or of the oldest of its files, in ISO 8601. */
  modified?: string;
  /** Why the thematic style is not applied. */
  styleProblem?: Problem;
  /** Rows that are not on the map. */
  unplacedCount: number;
  /** The field that those rows could be geocoded by. */
  addressField?: string;
  /** The names that `table=` may take, if the file holds several. */
  tables?: string[];
  /** Set if only the features that meet this box were read. The figures above are of all. */
  covered?: Bbox;
}

/** A row that is not on the map, by the line, row or feature number that it has in the file. */
export interface UnplacedRow {
  line: number;
  reason: Phrase;
}

/** A loaded dataset with its style. Lists of these run from the top layer down. */
export interface StyledDataset {
  key: string;
  style: Symbology;
}

export interface FeatureRef {
  key: string;
  /** Place in the dataset, from 0. */
  index: number;
}

/** A feature without its geometry. The position lies on the feature. */
export interface FeatureRow extends Position {
  index: number;
  kind: GeometryKind;
  bbox: Bbox;
  /** The value of the `label` field, else of a detected name field, else empty. */
  title: string;
  properties: Properties;
  /** Set if the layer's line has `hazards=` or `status=`. */
  shelter?: Shelter;
}

export interface FieldDescription {
  name: string;
  type: 'string' | 'number' | 'boolean' | 'object' | 'mixed' | 'empty';
  /** Features with no value. */
  empty: number;
  distinct: number;
  common: { value: unknown; count: number }[];
  min?: number;
  max?: number;
}

export type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=' | 'contains' | 'empty' | 'notEmpty';

export interface Condition {
  field: string;
  op: Operator;
  value?: string | number | boolean;
}

export interface NearestQuery extends Position {
  limit: number;
  /** All must hold. A field that the dataset lacks is an error. */
  where: Condition[];
  label?: string;
  /** Only shelters for it. */
  hazard?: Hazard;
  /** Closed and full shelters rank with the others. */
  includeClosed?: boolean;
  /** The data could not be updated, so no status is known. */
  isStale?: boolean;
}

/** The position is the feature's closest point; the distance is 0 inside a polygon. */
export interface NearestRow extends FeatureRow {
  /** Along the WGS 84 geodesic. */
  distanceMeters: number;
  /** From the query's position, clockwise from north. */
  bearingDegrees: number;
}

export interface Nearest {
  rows: NearestRow[];
  /** The features that pass the conditions and are for the hazard. */
  matching: number;
  shelters?: {
    /** Those that the data tells about. */
    hazards: Hazard[];
    /** Of the matching features. */
    counts: Partial<Record<ShelterStatus, number>>;
    /** The closest few that are nearer than the first row, and were left out. */
    passedOver: NearestRow[];
    /** Set if the first row is not known to be open, and another is. */
    nearestOpen?: NearestRow;
  };
}

export interface SearchHit extends FeatureRef, Position {
  title: string;
  attr: string;
  value: string;
}

/** Datasets are named by a key of the caller's choice. Failures are `KasugaiError`s. */
export interface DataEngine {
  /**
   * Reads a source. What the key held before stays until the read succeeds. Two loads of one source
   * have the same `revision` if none of its files has changed between them.
   */
  load(
    key: string,
    source: DataSource,
    options?: LoadOptions,
    report?: (progress: Progress) => void,
  ): Promise<DatasetInfo & { revision: string }>;
  /** Makes a dataset of some features of another, which keep their indexes and lose their style. */
  subset(key: string, wholeKey: string, indexes: Uint32Array): void;
  /** Makes a dataset of the attributes of 3D Tiles. */
  hold(key: string, rows: Rows): Promise<void>;
  /** Filters and classes such a dataset. */
  sort(key: string, request: SortRequest): Promise<Sorted>;
  /** Frees a dataset, or stops the load or the job of that name. */
  drop(key: string): void;

  /** The box around all the datasets; null if none has a feature with a geometry. */
  bounds(layers: StyledDataset[]): Bbox | null;
  /** The scales at which something in the tiles appears or goes. */
  scaleLimits(layers: StyledDataset[]): number[];
  /** One Web Mercator tile of all the datasets, upside down as WebGL wants it; null if empty. */
  paint(layers: StyledDataset[], z: number, x: number, y: number): Promise<ImageBitmap | null>;
  /** The same picture as one tile of the geographic grid, which has two tiles at level 0. */
  drape(layers: StyledDataset[], z: number, x: number, y: number): Promise<ImageBitmap | null>;
  /** Pins and labels for a view, in order of importance. Crowds are left to the painted tiles. */
  markers(
    layers: StyledDataset[],
    view: Bbox,
    metersPerPixel: number,
  ): Marker[] | Promise<Marker[]>;
  /** The topmost feature drawn at a position, on a screen of that many metres to the pixel. */
  pick(layers: StyledDataset[], at: Position, metersPerPixel: number): FeatureRef | null;
  legend(layer: StyledDataset): LegendEntry[];
  /** Longitude and latitude of each place where an extruded dataset needs the ground's height. */
  footing(key: string): Promise<Float64Array>;
  /** Its solids, on ground of those heights or with none on the ellipsoid. */
  solids(layer: StyledDataset, ground?: Float32Array): Promise<Solids>;

  /** With `wholeKey`, the row's index is the one that the same feature has there, or -1. */
  feature(key: string, index: number, label?: string, wholeKey?: string): FeatureRow;
  /** The titles of many features. */
  titles(key: string, indexes: number[], label?: string): string[];
  /** A position on each of many features; null for one that is not on the map. */
  anchors(key: string, indexes: number[]): (Position | null)[];
  /** The same feature after an update or a filter, if it is still there. */
  renew(key: string, row: FeatureRow, label?: string): FeatureRow | undefined;
  describe(key: string): FieldDescription[];
  nearest(key: string, query: NearestQuery): Nearest;
  at(key: string, query: AtQuery): Promise<AtAnswer>;
  /** Best matches first, one per feature. `total` counts all that match. */
  search(
    layers: { key: string; label?: string }[],
    query: string,
    limit: number,
    /** The nearest to this come first, and titles that end with the query before the others. */
    near?: Position,
  ): { hits: SearchHit[]; total: number };
  analyze(
    job: string,
    request: AnalysisRequest,
    report?: (progress: Progress) => void,
  ): Promise<Analysis>;
  queryLayers(job: string, query: LayerQuery, request: QueryRequest): Promise<QueryAnswer>;
  chart(job: string, query: LayerQuery, request: ChartRequest): Promise<Plot>;
  /** For each of the query's layers, the features on the map that the matching rows came from. */
  featuresBehind(job: string, query: LayerQuery, matches: Match[]): Promise<Uint32Array[]>;
  /** The dataset, or its first features, as the text of a GeoJSON FeatureCollection. */
  toGeoJson(key: string, limit?: number): Blob;
  toCsv(key: string): Promise<Blob>;
  tablePage(key: string, query: TableQuery, offset: number, limit: number): Promise<TablePage>;
  /** Which row of the query a feature is, from 0; -1 if the query leaves it out. */
  tablePlace(key: string, query: TableQuery, index: number): Promise<number>;
  /** Starts the SQL engine, for a filter that is being written. */
  prepareSql(): Promise<void>;
  fieldValues(key: string, field: string): Promise<FieldValues>;
  unplaced(key: string, limit?: number): UnplacedRow[];
  /** The distinct addresses of the rows that are not on the map. Default field: a detected one. */
  addresses(key: string, field?: string): { field: string; addresses: string[] };
}
