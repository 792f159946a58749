import { problemOf, type Problem } from '../../errors.ts';
import type { LinkedFile } from '../../project/linked-files.ts';

/** With neither a value nor a problem, it is being read. */
export interface FileReading<Value> {
  value?: Value;
  problem?: Problem;
  done: Promise<void>;
}

const keyOf = ({ url, crs }: LinkedFile) => `${url} ${crs}`;

/** Reads each of a project's linked files once, when it is first wanted. */
export class FileCache<Value> {
  private readonly readings = new Map<string, FileReading<Value>>();

  constructor(
    private readonly read: (file: LinkedFile) => Promise<Value>,
    private readonly onRead: () => void,
  ) {}

  get(file: LinkedFile): FileReading<Value> {
    const known = this.readings.get(keyOf(file));
    if (known) return known;

    const reading: FileReading<Value> = {
      done: this.read(file)
        .then((value) => (reading.value = value))
        .catch((error: unknown) => (reading.problem = problemOf(error)))
        .then(this.onRead),
    };
    this.readings.set(keyOf(file), reading);

    return reading;
  }

  /** Reads it again if it failed. Resolves when it has been read. */
  retry(file: LinkedFile): Promise<void> {
    if (this.readings.get(keyOf(file))?.problem) this.readings.delete(keyOf(file));

    return this.get(file).done;
  }
}

/** For a message. */
export function nameOf({ title, url }: LinkedFile): string {
  return (
    title ||
    (url
      .replace(/[?#].*/s, '')
      .split('/')
      .findLast(Boolean) ??
      url)
  );
}
