/** The columns and shapes that the query worker has been given. */
import type { ShapeArrays } from '../../geometry/shapes.ts';
import type { ColumnKey, Supply } from '../job.ts';
import { momentIn } from '../moments.ts';
import { FALSE, NUMBER, TEXT, TRUE, unpack, type Packed } from '../packed.ts';
import { numberIn, type Scalar } from '../scalars.ts';
import { ANY, BOOLEAN, DOUBLE, INTEGER, type Kind, type Read } from '../translate/term.ts';
import { spelledKind } from './spelling.ts';

export interface HeldColumn {
  kind: Kind;
  read: Read;
  /** Its kind in a query over layers, once one has asked. */
  layerKind?: Kind;
}

/** Readers keep an integer as its digits if a number would lose some. */
const INTEGER_DIGITS = /^-?(0|[1-9]\d{0,18})$/;

function spellingOf(every: (test: (text: string) => boolean) => boolean): Kind['spells'] {
  if (every((text) => momentIn(text) !== null))
    return every((text) => !text.includes(':')) ? 'date' : 'timestamp';

  return every((text) => numberIn(text) === null) ? 'words' : undefined;
}

/** Files do not all declare types, so a column has the type of its values. */
function typed(packed: Packed): HeldColumn {
  const { kinds, numbers } = packed;
  const valueAt = unpack(packed);
  const read = valueAt as Read;
  const hasBooleans = kinds.includes(TRUE) || kinds.includes(FALSE);
  const [hasNumbers, hasTexts] = [kinds.includes(NUMBER), kinds.includes(TEXT)];
  const isWhole = numbers.every(
    (number, row) => kinds[row] !== NUMBER || Number.isSafeInteger(number),
  );
  const everyText = (test: (text: string) => boolean) =>
    kinds.every((kind, row) => kind !== TEXT || test(valueAt(row) as string));

  if (hasBooleans) {
    const print = hasNumbers || hasTexts ? String : Number;
    const printed = (row: number) =>
      kinds[row] === TRUE || kinds[row] === FALSE ? print(valueAt(row)) : read(row);

    return { kind: print === Number ? BOOLEAN : ANY, read: printed };
  }
  if (!hasTexts)
    return { kind: hasNumbers ? (isWhole ? INTEGER : DOUBLE) : { type: 'null' }, read };

  if (packed.hasObjects && !hasNumbers) return { kind: { type: 'text', spells: 'json' }, read };

  const isExact = (number: Scalar) => typeof number === 'bigint' || Number.isSafeInteger(number);
  const isLong =
    isWhole &&
    everyText((text) => INTEGER_DIGITS.test(text)) &&
    !everyText((text) => typeof numberIn(text) !== 'bigint') &&
    everyText((text) => isExact(numberIn(text)));
  if (isLong) return { kind: INTEGER, read: (row) => numberIn(read(row)) };

  return { kind: hasNumbers ? ANY : { type: 'text', spells: spellingOf(everyText) }, read };
}

export function layerKindOf(column: HeldColumn, rowCount: number): Kind {
  const { kind, read } = column;
  const mayBeSpelled = /text|any/.test(kind.type) && (kind.spells ?? 'words') === 'words';

  return (column.layerKind ??= (mayBeSpelled && spelledKind(kind, read, rowCount)) || kind);
}

export class Holdings {
  private readonly tables = new Map<
    number,
    { columns: Map<ColumnKey, HeldColumn>; shapes?: ShapeArrays }
  >();

  add(supply: Supply): void {
    const table = this.tables.get(supply.id) ?? { columns: new Map<ColumnKey, HeldColumn>() };

    if (supply.key === 'shapes') table.shapes = supply.shapes;
    else table.columns.set(supply.key, typed(supply.values));
    this.tables.set(supply.id, table);
  }

  column(id: number, key: ColumnKey): HeldColumn | undefined {
    return this.tables.get(id)?.columns.get(key);
  }

  shapes(id: number): ShapeArrays | undefined {
    return this.tables.get(id)?.shapes;
  }

  drop(id: number): void {
    this.tables.delete(id);
  }
}
