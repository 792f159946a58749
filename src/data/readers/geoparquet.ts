import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import type { Arrivals } from './binary/arrivals.ts';
import { checkCount } from './binary/limits.ts';
import { projectionOf } from './crs.ts';
import type { DataFile } from './file.ts';
import { plain } from './geoparquet/cells.ts';
import { chosenCovering, declaredCovering, surveyOf } from './geoparquet/covering.ts';
import { footerOf, footerStart, PARQUET, type Footer, type Group } from './geoparquet/footer.ts';
import { geoColumnOf, type GeoColumn } from './geoparquet/geo.ts';
import { chunksOf, Pages, rowsIn } from './geoparquet/pages.ts';
import { shapesOf } from './geoparquet/shapes.ts';
import { Table } from './geoparquet/table.ts';
import { placeTable } from './place-table.ts';
import { isOnMap, viewTest, wholeOf } from './ranges/bounds.ts';
import type { Ranges, Slicer } from './ranges/ranges.ts';
import { readIndexed, type ForView } from './ranges/read-indexed.ts';
import type { Reader } from './reader.ts';

/** Most footers fit in this, and so take one request. */
const FOOTER_GUESS_BYTES = 32 * 1024;

/** A struct that the file declares as its covering is an index, not an attribute. */
function attributeColumns({ schema }: Footer, geo: GeoColumn) {
  const [top, ...nested] = declaredCovering(schema, geo)?.[0]?.path ?? [];

  return schema.children.filter(
    (node) => node !== geo.node && (node.element.name !== top || nested.length === 0),
  );
}

async function readGroups(
  file: DataFile,
  { footer, geo, groups }: { footer: Footer; geo: GeoColumn; groups: Group[] },
  slice: Slicer,
): Promise<Dataset> {
  checkCount(rowsIn(groups), 'rows');

  const columns = attributeColumns(footer, geo);
  const [toLonLat, geometry, pages] = await Promise.all([
    projectionOf(geo.system),
    Pages.of(footer.schema, chunksOf(groups, [geo.node]), slice),
    // Copies, so that the dataset does not hold on to the bytes of the geometry.
    Pages.of(footer.schema, chunksOf(groups, columns), (span) => slice(span).slice()),
  ]);

  return {
    ...(await shapesOf(file, { pages: geometry, groups }, geo, toLonLat)),
    attributes: new Table(pages, groups).attributes(columns),
  };
}

/** Finds the positions as in any other table. */
async function readPlain({ schema, groups }: Footer, slice: Slicer, options: ReadOptions) {
  checkCount(rowsIn(groups), 'rows');

  const columns = schema.children;
  const table = new Table(await Pages.of(schema, chunksOf(groups, columns), slice), groups);
  const withBytes = (cell: unknown) => (cell instanceof Uint8Array ? cell : plain(cell));
  const placed = await placeTable(table.attributes(columns, withBytes), table.rowCount, options);
  const kept = columns.filter(({ element }) => element.name !== placed.geometryName);

  return { ...placed, attributes: table.attributes(kept) };
}

async function readWhole(file: DataFile, arrivals: Arrivals, options: ReadOptions) {
  const bytes = await arrivals.peek();
  const start = footerStart(bytes, bytes.length);
  // A copy, because the statistics point into it and outlive the rest.
  const footer = footerOf(bytes.slice(start), start);
  const geo = geoColumnOf(footer, options);
  const slice: Slicer = (span) => bytes.subarray(span.start, span.end);

  // A slip in the line should show before the file has grown large enough for it to matter.
  if (options.covering) chosenCovering(footer.schema, options.covering);

  return geo?.isDeclared
    ? readGroups(file, { footer, geo, groups: footer.groups }, slice)
    : readPlain(footer, slice, options);
}

async function fetchFooter(ranges: Ranges): Promise<Footer> {
  const end = ranges.size;
  const start = footerStart(await ranges.bytes({ start: end - FOOTER_GUESS_BYTES, end }), end);

  return footerOf(await ranges.bytes({ start, end }), start);
}

async function readPart(file: DataFile, ranges: Ranges, options: ForView) {
  const footer = await fetchFooter(ranges);
  const geo = geoColumnOf(footer, options);
  const chosen = options.covering && chosenCovering(footer.schema, options.covering);
  const survey = geo && surveyOf(footer, geo, chosen);
  if (!survey) return undefined;

  const toLonLat = await projectionOf(geo.system);
  const meets = viewTest(options.view, toLonLat);
  const groups = footer.groups.filter((_, group) => meets(survey.boxes[group]!));
  const chunks = chunksOf(groups, [geo.node, ...attributeColumns(footer, geo)]);
  const isAll = groups.length === footer.groups.length;
  if (isAll || !isOnMap(survey.whole.box, toLonLat) || !ranges.isWorthwhile(chunks))
    return undefined;

  const dataset = await readGroups(file, { footer, geo, groups }, await ranges.read(chunks));
  const ordinals = new Uint32Array(rowsIn(groups));
  let feature = 0;

  // Bytes that were only guessed to be WKB may be something else, which the whole table will tell.
  if (!geo.isDeclared && dataset.unplaced?.size && dataset.shapes.partTotal === 0) return undefined;
  for (const { ordinal, rowCount } of groups) {
    for (let row = 0; row < rowCount; row++) ordinals[feature++] = ordinal + row;
  }

  return { dataset, ordinals, whole: wholeOf(survey.whole, dataset, toLonLat) };
}

export const read: Reader = (file, options) =>
  readIndexed({ signature: PARQUET, readWhole, readPart }, file, options);
