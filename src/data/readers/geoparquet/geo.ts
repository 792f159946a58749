/** What a file says of its geometry: in GeoParquet's `geo` note, or with Parquet's own types. */
import type { SchemaTree } from 'hyparquet';
import type { Phrase } from '../../../language.ts';
import { nameAmong, notFound } from '../../../names.ts';
import type { GeometryKind, ReadOptions } from '../../contract.ts';
import { isRecord, recordOf, textOf } from '../../values.ts';
import { jsonCell } from '../binary/cells.ts';
import { PARQUET, type Footer } from './footer.ts';

const USUAL_NAME = /^(geometry|geom|the_geom|wkb|wkb_geometry)$/i;
const KIND_OF_TYPE: [RegExp, GeometryKind][] = [
  [/point/i, 'point'],
  [/linestring/i, 'line'],
  [/polygon/i, 'polygon'],
];

const NO_SYSTEM = {
  en: 'The file says that its coordinate system is not known, so its positions were read as longitudes and latitudes. Name the system with crs=.',
  ja: '座標系が不明と記されているため、経度・緯度として読み込みました。crs= で座標系を指定できます。',
};

export interface GeoColumn {
  node: SchemaTree;
  /** False for bytes that nothing but their name, or the layer's line, calls a geometry. */
  isDeclared: boolean;
  /** `WKB`, or the GeoArrow type. */
  encoding: string;
  /** For `projectionOf`. */
  system: unknown;
  warnings: Phrase[];
  isSpherical: boolean;
  kind?: GeometryKind;
  bbox?: unknown;
  covering?: unknown;
}

export function columnNamed({ children }: SchemaTree, name: string): SchemaTree | undefined {
  const found = nameAmong(
    name,
    children.map(({ element }) => element.name),
  );

  return children.find(({ element }) => element.name === found);
}

export function missingColumn(schema: SchemaTree, name: string) {
  const names = schema.children.map(({ element }) => element.name);

  return notFound({ en: 'column', ja: '列' }, name, names);
}

function spatialTypeOf({ element: { logical_type: logical } }: SchemaTree) {
  return logical?.type === 'GEOMETRY' || logical?.type === 'GEOGRAPHY' ? logical : undefined;
}

const isBinary = ({ element }: SchemaTree) =>
  element.type === 'BYTE_ARRAY' && !element.logical_type && !element.converted_type;

/** Null if it is said to be unknown. */
function systemOfType(crs: string | undefined, { notes }: Footer): unknown {
  const [, scheme, rest = ''] = /^(srid|projjson):(.*)/is.exec(crs ?? '') ?? [];
  if (!scheme) return crs;
  if (scheme.toLowerCase() === 'srid') return rest === '0' ? null : `EPSG:${rest}`;

  return notes.get(rest) ?? rest;
}

function kindOf(types: unknown): GeometryKind | undefined {
  const names = [types].flat().map(textOf);

  return KIND_OF_TYPE.find(
    ([type]) => names.length > 0 && names.every((name) => type.test(name)),
  )?.[1];
}

function describe(node: SchemaTree, note: unknown, footer: Footer, crs?: string): GeoColumn {
  const said = recordOf(note);
  const type = spatialTypeOf(node);
  const own = 'crs' in said ? said.crs : systemOfType(type?.crs, footer);
  const encoding = textOf(said.encoding ?? 'WKB');

  return {
    node,
    isDeclared: note !== undefined || type !== undefined,
    encoding,
    system: crs || own,
    warnings: !crs && own === null ? [NO_SYSTEM] : [],
    isSpherical: type?.type === 'GEOGRAPHY' || (said.edges ?? 'planar') !== 'planar',
    kind: kindOf(said.geometry_types ?? said.geometry_type) ?? kindOf(encoding),
    bbox: said.bbox,
    covering: recordOf(said.covering).bbox,
  };
}

/** Undefined if the positions, if there are any, are in text or in columns of numbers. */
export function geoColumnOf(footer: Footer, options: ReadOptions): GeoColumn | undefined {
  const { schema, notes } = footer;
  const { geom, lon, lat, crs } = options;
  if (!geom && (lon || lat)) return undefined;

  const geo = jsonCell(notes.get('geo') ?? '{}');
  if (!isRecord(geo)) throw PARQUET.damaged('its "geo" metadata is not a JSON object');

  const columns = new Map(Object.entries(recordOf(geo.columns)));
  const noteOf = ({ element }: SchemaTree) => columns.get(element.name);
  const declared = schema.children.filter((node) => noteOf(node) ?? spatialTypeOf(node));
  const node = geom
    ? columnNamed(schema, geom)
    : (declared.find(({ element }) => element.name === geo.primary_column) ??
      declared[0] ??
      schema.children.find((one) => isBinary(one) && USUAL_NAME.test(one.element.name)));
  if (geom && !node) throw missingColumn(schema, geom);

  return node && (declared.includes(node) || isBinary(node))
    ? describe(node, noteOf(node), footer, crs)
    : undefined;
}
