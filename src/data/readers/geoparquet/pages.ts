/** The pages of some row groups. They are checked at once, and decoded when they are asked for. */
import type { ColumnMetaData, Compressors, SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { parquetHeader, readColumn } from 'hyparquet/src/column.js';
import { DEFAULT_PARSERS as parsers } from 'hyparquet/src/convert.js';
import { getMaxDefinitionLevel, getTreePath, isFlatColumn } from 'hyparquet/src/schema.js';
import { viewOf } from '../binary/cells.ts';
import { checkCount, checkInflated, MAX_PAGE_BYTES } from '../binary/limits.ts';
import type { Slicer } from '../ranges/ranges.ts';
import { converterOf } from './cells.ts';
import { decompressorsFor } from './codecs.ts';
import { keyOf, leavesOf, PARQUET, type Group } from './footer.ts';

/** What a decoded value takes at least, however well a run of them is packed. */
const VALUE_BYTES = 4;

export type Leaf = ReturnType<typeof readColumn>;

/** What the headers of a chunk's pages say of their content. */
function measure(bytes: Uint8Array) {
  const reader = { view: viewOf(bytes), offset: 0 };
  const total = { inflated: 0, values: 0 };

  while (reader.offset < bytes.length - 1) {
    const header = parquetHeader(reader);
    const { compressed_page_size: stored, uncompressed_page_size: size } = header;
    const values = (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
    const entries = header.dictionary_page_header?.num_values ?? 0;

    checkInflated(size, MAX_PAGE_BYTES);
    reader.offset += stored;
    if (!(Math.min(stored, size, values, entries) >= 0 && reader.offset <= bytes.length)) {
      throw new Error('a page overruns its column');
    }
    total.inflated += Math.max(size, (values + entries) * VALUE_BYTES);
    total.values += values;
  }

  return total;
}

export const rowsIn = (groups: Group[]) => groups.reduce((sum, { rowCount }) => sum + rowCount, 0);

export function chunksOf(groups: Group[], columns: SchemaTree[]) {
  const keys = columns.flatMap(leavesOf).map(({ path }) => keyOf(path));

  return groups.flatMap((group) =>
    keys.map((key) => {
      const chunk = group.chunks.get(key);
      if (!chunk) throw PARQUET.damaged(`the column ${key} is missing`);

      return { ...chunk, key, group };
    }),
  );
}

export class Pages {
  private constructor(
    private readonly schema: SchemaTree,
    private readonly bytes: Map<ColumnMetaData, Uint8Array>,
    private readonly compressors: Compressors,
  ) {}

  static async of(schema: SchemaTree, chunks: ReturnType<typeof chunksOf>, slice: Slicer) {
    const valuesByLeaf = new Map<string, number>();
    let inflated = 0;

    for (const chunk of chunks) {
      const total = PARQUET.decoding(() => measure(slice(chunk)));

      valuesByLeaf.set(chunk.key, (valuesByLeaf.get(chunk.key) ?? 0) + total.values);
      checkCount(valuesByLeaf.get(chunk.key)!, 'values');
      checkInflated((inflated += total.inflated));
      if (total.values < chunk.group.rowCount) throw PARQUET.damaged('a column lacks rows');
    }

    return new Pages(
      schema,
      new Map(chunks.map((chunk) => [chunk.meta, slice(chunk)])),
      await decompressorsFor(chunks.map(({ meta }) => meta.codec)),
    );
  }

  /** A leaf's values page by page, as they are stored. */
  stored(group: Group, leaf: SchemaTree): Leaf {
    return this.decode(group, leaf, true);
  }

  /** The definition level of a value that is there. */
  definitionLevelOf(leaf: SchemaTree): number {
    return getMaxDefinitionLevel(getTreePath(this.schema, leaf.path));
  }

  /** The value of a top-level column in each row. */
  rows(group: Group, column: SchemaTree): unknown[] {
    const leaves = PARQUET.decoding(() =>
      leavesOf(column).map((leaf) => [keyOf(leaf.path), this.meant(group, leaf)] as const),
    );
    const pages = leaves[0]![1].data;

    if (isFlatColumn([this.schema, column])) return ([] as unknown[]).concat(...pages);

    return PARQUET.decoding(
      () => assembleColumn(column, new Map(leaves), parsers, 0, group.rowCount) as unknown[],
    );
  }

  private meant(group: Group, leaf: SchemaTree): Leaf {
    const isInVariant = getTreePath(this.schema, leaf.path).some(
      ({ element }) => element.logical_type?.type === 'VARIANT',
    );
    const convert = isInVariant ? undefined : converterOf(leaf.element);
    const read = this.decode(group, leaf, convert !== undefined);

    const data = read.data.map((page) => {
      if (!convert) return Array.isArray(page) ? (page as unknown[]) : Array.from<unknown>(page);

      const cells = new Array<unknown>(page.length);
      for (let at = 0; at < page.length; at++) {
        cells[at] = page[at] === null ? null : convert(page[at] as never);
      }

      return cells;
    });

    return { ...read, data };
  }

  private decode({ chunks, rowCount }: Group, leaf: SchemaTree, isRaw: boolean): Leaf {
    const { meta } = chunks.get(keyOf(leaf.path))!;
    const bare = { converted_type: undefined, logical_type: undefined };
    const reader = { view: viewOf(this.bytes.get(meta)!), offset: 0 };
    const decoder = {
      pathInSchema: leaf.path,
      schemaPath: getTreePath(this.schema, leaf.path),
      // The library makes a date of any INT96 that has no meaning at all.
      element: isRaw ? { ...leaf.element, ...bare, type: undefined } : leaf.element,
      type: meta.type,
      codec: meta.codec,
      compressors: this.compressors,
      parsers,
      utf8: false,
    };

    return PARQUET.decoding(() =>
      readColumn(
        reader,
        { groupStart: 0, selectStart: 0, selectEnd: rowCount, groupRows: rowCount },
        decoder,
      ),
    );
  }
}
