import { createStore, del, get, set, type UseStore } from 'idb-keyval';

/** Raise this when a stored shape changes, and migrate older records in `read`. */
const FORMAT_VERSION = 1;

interface StoredRecord {
  version: number;
  value: unknown;
}

/** What this visit wrote while IndexedDB was denied or full. */
const unsaved = new Map<string, unknown>();
let store: UseStore | undefined;

const database = () => (store ??= createStore('kasugai', 'records'));

/** The value kept under `key`, or undefined. Check its shape: any script of the page can write it. */
export async function read(key: string): Promise<unknown> {
  if (unsaved.has(key)) return unsaved.get(key);

  try {
    const record = await get<StoredRecord>(key, database());

    return record?.version === FORMAT_VERSION ? record.value : undefined;
  } catch {
    return undefined;
  }
}

/** Keeps `value`, or removes the key for undefined. False: it lasts only until the page closes. */
export async function write(key: string, value: unknown): Promise<boolean> {
  try {
    const record: StoredRecord = { version: FORMAT_VERSION, value };

    await (value === undefined ? del(key, database()) : set(key, record, database()));
    unsaved.delete(key);

    return true;
  } catch {
    unsaved.set(key, value);

    return false;
  }
}
