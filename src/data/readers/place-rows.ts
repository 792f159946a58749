import { KasugaiError } from '../../errors.ts';
import { addressField } from '../addresses.ts';
import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { ShapesBuilder } from '../geometry/builder.ts';
import { OutOfRange } from '../geometry/vertices.ts';
import { excerpt } from '../values.ts';
import { CONVERT_ADVICE } from './crs.ts';
import type { Findings } from './findings.ts';
import { OUT_OF_RANGE, type Placer, type Remark } from './placer.ts';
import { NoPositions } from './position-columns.ts';
import { boxWithout, straysOf } from './strays.ts';
import { positionsOf, type Positions, type Table } from './table-positions.ts';

const TOTAL = { en: 'not on the map, being a row of totals', ja: '合計の行のため表示していません' };
const ONLY_ADDRESS = {
  en: 'not on the map, because the table has no coordinates',
  ja: '座標の列がないため表示していません',
};

type Placed = Omit<Dataset, 'attributes'> & Pick<Positions, 'latitudeName'>;

function withoutPositions(table: Table, { isTable }: ReadOptions, findings: Findings): Placed {
  const address = addressField({ attributes: { fields: table.names } });
  if (!isTable && address === undefined) throw new NoPositions(table.names);

  const builder = new ShapesBuilder();
  for (let row = 0; row < table.rowCount; row++) builder.addUnplaced();

  const shapes = builder.finish();
  if (isTable) return { shapes, ids: [], warnings: [] };

  const name = excerpt(address!);
  const advice = {
    en: `The table has no coordinates, so nothing is on the map. Its addresses ("${name}") can be geocoded.`,
    ja: `座標の列がないため、地図には表示していません。住所（「${name}」）から位置を検索できます。`,
    isAboutUnplaced: true,
  };
  const unplaced = new Map(
    Array.from({ length: table.rowCount }, (_, row) => [
      row,
      { line: table.lineOf(row), reason: ONLY_ADDRESS },
    ]),
  );

  return { shapes, ids: [], unplaced, warnings: [advice, ...findings.warnings()] };
}

function placeRow(table: Table, row: number, placer: Placer, builder: ShapesBuilder) {
  try {
    if (!table.isTotal?.(row)) return placer.place(row, builder);
    builder.addUnplaced();

    return { reason: TOTAL };
  } catch (error) {
    if (!(error instanceof OutOfRange)) throw error;

    return { reason: OUT_OF_RANGE, isQuoted: true };
  }
}

function allOutOfRange(line: number, value: string): KasugaiError {
  return new KasugaiError('invalidData', {
    en: `The positions are out of range for latitudes and longitudes (line ${line}: ${value}). ${CONVERT_ADVICE.en}`,
    ja: `座標が緯度・経度の範囲外です（${line} 行目：${value}）。${CONVERT_ADVICE.ja}`,
  });
}

/** For SQL, a table whose axes cannot be told apart is one without positions. */
function undefinedIfDoubtful(error: unknown): undefined {
  if (error instanceof KasugaiError && error.problem.code === 'ambiguous') return undefined;

  throw error;
}

/** One feature per row. Each row that is repaired or left off the map goes into `findings`. */
export async function placeRows(
  table: Table,
  options: ReadOptions,
  findings: Findings,
): Promise<Placed> {
  const finding = positionsOf(table, options);
  const positions = await (options.isTable ? finding.catch(undefinedIfDoubtful) : finding);
  if (!positions) return withoutPositions(table, options, findings);

  const { placer, toLonLat, warnings, ...names } = positions;
  const builder = new ShapesBuilder(toLonLat);
  let firstOutOfRange: number | undefined;

  for (let row = 0; row < table.rowCount; row++) {
    const remark: Remark | undefined = placeRow(table, row, placer, builder);
    if (!remark) continue;

    const value = remark.isQuoted ? placer.written(row) : undefined;
    if (remark.isPlaced) findings.note(remark.reason, table.lineOf(row), value);
    else findings.leaveOut(row, remark.reason, table.lineOf(row), value);
    if (remark.reason === OUT_OF_RANGE) firstOutOfRange ??= row;
  }

  const shapes = builder.finish();
  if (shapes.partTotal === 0 && firstOutOfRange !== undefined && !options.isTable) {
    throw allOutOfRange(table.lineOf(firstOutOfRange), placer.written(firstOutOfRange));
  }

  const { strayReason } = placer;
  const strays = new Set(strayReason ? straysOf(shapes) : []);
  for (const row of strays) findings.note(strayReason!, table.lineOf(row), placer.written(row));

  return {
    ...names,
    shapes,
    ids: [],
    focus: strays.size > 0 ? boxWithout(strays, shapes) : undefined,
    unplaced: findings.unplaced,
    warnings: [...warnings, ...findings.warnings()],
  };
}
