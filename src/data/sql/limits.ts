/** `docs/sql.md` states each of these. */

export const TIME_LIMIT_MS = 10_000;
/** A query over layers shows as a task that can be cancelled, and may go through a million shapes. */
export const LAYER_TIME_LIMIT_MS = 60_000;
export const MAX_SQL_CHARACTERS = 1_000_000;
export const MAX_NESTING = 100;
/** Aliases and BETWEEN repeat what they stand for, so a short query can make many terms. */
export const MAX_TERMS = 200_000;
export const MAX_ROWS = 2_000_000;
/** A result, with the texts and geometries that the query computes on the way. */
export const MAX_RESULT_BYTES = 256 * 1024 * 1024;
export const MAX_VALUE_BYTES = 64 * 1024 * 1024;
/** SQLite's tables, sorting and joining together. */
export const MAX_MEMORY_BYTES = 512 * 1024 * 1024;
/** In a quarter circle of ST_Buffer. */
export const MAX_BUFFER_SEGMENTS = 256;
/** What `queryLayers` hands to a page's script. */
export const MAX_ANSWER_ROWS = 250_000;
export const MAX_ANSWER_CHARACTERS = 100_000_000;
