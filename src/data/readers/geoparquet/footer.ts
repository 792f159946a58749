import {
  parquetMetadata,
  parquetSchema,
  type ColumnMetaData,
  type FileMetaData,
  type SchemaTree,
} from 'hyparquet';
import { viewOf } from '../binary/cells.ts';
import { Signature } from '../binary/signature.ts';
import type { Span } from '../ranges/spans.ts';

const MAGIC = 'PAR1';
export const PARQUET = new Signature('geoparquet', 'Parquet', MAGIC);
/** The length of the footer, then the magic. */
export const TAIL_BYTES = 8;

/** One leaf column in one row group. */
export interface Chunk extends Span {
  meta: ColumnMetaData;
}

export interface Group {
  /** The place of its first row in the file. */
  ordinal: number;
  rowCount: number;
  /** By `keyOf` their leaves. */
  chunks: Map<string, Chunk>;
}

export interface Footer {
  /** The top-level columns are its children. */
  schema: SchemaTree;
  groups: Group[];
  notes: Map<string, string | undefined>;
}

export const keyOf = (path: readonly string[]) => path.join('.');

export const leavesOf = (node: SchemaTree): SchemaTree[] =>
  node.children.length > 0 ? node.children.flatMap(leavesOf) : [node];

/** Where the footer begins. `tail` is the end of a file of `size` bytes. */
export function footerStart(tail: Uint8Array, size: number): number {
  const isClosed = String.fromCharCode(...tail.subarray(-MAGIC.length)) === MAGIC;
  if (!isClosed || size < MAGIC.length + TAIL_BYTES) throw PARQUET.cutShort();

  const start = size - TAIL_BYTES - viewOf(tail).getUint32(tail.length - TAIL_BYTES, true);
  if (start < MAGIC.length) throw PARQUET.damaged('the footer is longer than the file');

  return start;
}

function chunkOf(meta: ColumnMetaData, dataEnd: number): Chunk {
  const start = Number(meta.dictionary_page_offset || meta.data_page_offset);
  const end = start + Number(meta.total_compressed_size);
  if (!(start >= 0 && start <= end && end <= dataEnd))
    throw new Error('a column overruns the file');

  return { meta, start, end };
}

function groupsOf({ row_groups }: FileMetaData, dataEnd: number): Group[] {
  let ordinal = 0;

  return row_groups
    .filter(({ num_rows }) => num_rows > 0)
    .map(({ num_rows, columns }) => {
      const chunks = columns.map(({ meta_data }) => chunkOf(meta_data!, dataEnd));
      const rowCount = Number(num_rows);

      return {
        ordinal: (ordinal += rowCount) - rowCount,
        rowCount,
        chunks: new Map(chunks.map((chunk) => [keyOf(chunk.meta.path_in_schema), chunk])),
      };
    });
}

/** `bytes` are those of a file from `start`, where its footer begins, to its end. */
export function footerOf(bytes: Uint8Array, start: number): Footer {
  return PARQUET.decoding(() => {
    const metadata = parquetMetadata(bytes, { geoparquet: false });

    return {
      schema: parquetSchema(metadata),
      groups: groupsOf(metadata, start),
      notes: new Map(metadata.key_value_metadata?.map(({ key, value }) => [key, value])),
    };
  });
}
