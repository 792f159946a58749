/** Where the rows of each group lie, as far as the statistics in the footer tell. */
import type { SchemaTree } from 'hyparquet';
import { KasugaiError } from '../../../errors.ts';
import type { Bbox } from '../../contract.ts';
import { boxOf } from '../../geometry/antimeridian.ts';
import { around, type Box } from '../../geometry/box.ts';
import { isRecord, textOf } from '../../values.ts';
import type { WholeFile } from '../ranges/bounds.ts';
import { keyOf, leavesOf, type Footer, type Group } from './footer.ts';
import { columnNamed, missingColumn, type GeoColumn } from './geo.ts';

const SIDES = ['xmin', 'xmax', 'ymin', 'ymax'];
const NOWHERE = around([]);

/** The leaves that hold xmin, xmax, ymin and ymax. */
type Covering = SchemaTree[];

function leafAt(schema: SchemaTree, path: string[]): SchemaTree | undefined {
  const node = path.reduce<SchemaTree | undefined>(
    (at, name) => at && columnNamed(at, name),
    schema,
  );

  return node?.children.length === 0 ? node : undefined;
}

function allOf(schema: SchemaTree, pathOf: (side: string) => string[]): Covering | undefined {
  const leaves = SIDES.map((side) => leafAt(schema, pathOf(side)));

  return leaves.every((leaf) => leaf !== undefined) ? leaves : undefined;
}

/** The columns that `covering=` names, such as `bbox.xmin`. */
export function chosenCovering(schema: SchemaTree, names: string[]): Covering {
  if (names.length !== SIDES.length) {
    throw new KasugaiError('invalidArguments', {
      en: 'covering= takes four columns, in the order xmin, xmax, ymin, ymax.',
      ja: 'covering= には xmin、xmax、ymin、ymax の順に 4 つの列を指定してください。',
    });
  }

  return names.map((name) => {
    const leaf = leafAt(schema, [name]) ?? leafAt(schema, name.split('.'));
    if (!leaf) throw missingColumn(schema, name);

    return leaf;
  });
}

export function declaredCovering(schema: SchemaTree, { covering }: GeoColumn) {
  if (!isRecord(covering)) return undefined;

  return allOf(schema, (side) => [covering[side]].flat().map(textOf));
}

/** The coordinates of a GeoArrow column are their own covering. */
function nativeCovering({ node }: GeoColumn): Covering | undefined {
  const [x, y] = ['x', 'y'].map((axis) =>
    leavesOf(node).find(({ element }) => element.name === axis),
  );

  return x && y && [x, x, y, y];
}

const metaOf = (group: Group, leaf: SchemaTree) => group.chunks.get(keyOf(leaf.path))?.meta;

function boxFromLeaves(group: Group, covering: Covering): Box {
  const [minX, maxX, minY, maxY] = covering.map((leaf, side) => {
    const { min_value, min, max_value, max } = metaOf(group, leaf)?.statistics ?? {};

    return Number(side % 2 ? (max_value ?? max) : (min_value ?? min));
  });

  return { minX: minX!, minY: minY!, maxX: maxX!, maxY: maxY! };
}

function boxFromType(group: Group, { node }: GeoColumn): Box | undefined {
  const box = metaOf(group, node)?.geospatial_statistics?.bbox;

  return box && boxOf([box.xmin, box.ymin, box.xmax, box.ymax]);
}

/** The rows without a geometry; undefined if the statistics do not tell. */
function blanksIn(group: Group, { node }: GeoColumn, covering?: Covering): number | undefined {
  const counts = [leavesOf(node)[0]!, ...(covering ?? [])]
    .map((leaf) => metaOf(group, leaf)?.statistics?.null_count)
    .filter((count) => count !== undefined);

  if (counts.length > 0) return Math.min(Math.max(...counts.map(Number)), group.rowCount);

  return node.element.repetition_type === 'REQUIRED' ? 0 : undefined;
}

/** The box that the file states is exact, where a covering is rounded outwards. */
function statedBox({ bbox }: GeoColumn): Box | undefined {
  if (!Array.isArray(bbox) || bbox.length < SIDES.length || !bbox.every(Number.isFinite)) return;

  const half = bbox.length >> 1;

  return boxOf([bbox[0], bbox[1], bbox[half], bbox[half + 1]] as Bbox);
}

/** Whether two boxes differ only by rounding. A file that was cut from another may keep its box. */
function agree(stated: Box, measured: Box): boolean {
  const sides = ['minX', 'minY', 'maxX', 'maxY'] as const;

  return sides.every(
    (side) => Math.abs(stated[side] - measured[side]) <= 1e-6 * Math.abs(stated[side]),
  );
}

/** A box for each group, and the figures of the file. Undefined if the statistics lack any of it. */
export function surveyOf({ schema, groups }: Footer, geo: GeoColumn, chosen?: Covering) {
  const given = chosen ?? declaredCovering(schema, geo) ?? nativeCovering(geo);
  const covering =
    given ?? allOf(schema, (side) => ['bbox', side]) ?? allOf(schema, (side) => [side]);
  const boxes: Box[] = [];
  let featureCount = 0;

  for (const group of groups) {
    const own = given ? undefined : boxFromType(group, geo);
    const blanks = blanksIn(group, geo, own ? undefined : covering);
    const box =
      blanks === group.rowCount ? NOWHERE : (own ?? (covering && boxFromLeaves(group, covering)));
    if (blanks === undefined || !box || Object.values(box).some(Number.isNaN)) return undefined;

    boxes.push(box);
    featureCount += group.rowCount - blanks;
  }

  const [stated, measured] = [statedBox(geo), around(boxes)];
  const box = stated && agree(stated, measured) ? stated : measured;

  return { boxes, whole: { featureCount, box, kind: geo.kind } satisfies WholeFile };
}
