/** Reads an indexed file: for a view by ranges where that pays and is safe, and else whole. */
import { problemOf } from '../../../errors.ts';
import { SilenceError } from '../../../network.ts';
import type { ReadOptions } from '../../contract.ts';
import type { Dataset, Part } from '../../dataset.ts';
import { Arrivals } from '../binary/arrivals.ts';
import { MAX_INDEXED_BYTES } from '../binary/limits.ts';
import type { Signature } from '../binary/signature.ts';
import { MEGABYTE, type DataFile } from '../file.ts';
import {
  isRefusedRange,
  isStampTelling,
  Mismatch,
  PARTIAL_CONTENT,
  receive,
  requestSpan,
  sizeOf,
  stampOf,
} from './answers.ts';
import { Ranges, type Edition } from './ranges.ts';
import { lengthOf } from './spans.ts';

const HEAD = { start: 0, end: 16 * 1024 };
const SMALL_FILE_BYTES = MEGABYTE;
/** With less than this share in hand a plain download is better, because the browser keeps it. */
const REUSED_SHARE = 0.02;
/** A file that changes under this many reads in a row is downloaded in one piece. */
const ATTEMPTS = 2;

export type ForView = ReadOptions & Required<Pick<ReadOptions, 'view'>>;
export type PartRead = Pick<Part, 'whole' | 'ordinals'> & { dataset: Dataset };

export interface IndexedFormat {
  signature: Signature;
  readWhole(file: DataFile, arrivals: Arrivals, options: ReadOptions): Promise<Dataset>;
  /** Undefined if the file has no index, or the view needs most of it. */
  readPart(file: DataFile, ranges: Ranges, options: ForView): Promise<PartRead | undefined>;
}

/** An edition; or the whole file on its way; or nothing, if it is better asked for plainly. */
async function open(file: DataFile, signature: Signature): Promise<Edition | Response | undefined> {
  const answer = await requestSpan(file, HEAD).catch((error: unknown) => {
    // A browser fails a range that comes back compressed as it fails an unreachable server.
    const mayBeRange = problemOf(error).code === 'network' && !(error instanceof SilenceError);
    if (!mayBeRange && !isRefusedRange(error)) throw error;
  });
  if (answer?.status !== PARTIAL_CONTENT) return answer ?? undefined;

  const bytes = new Uint8Array(HEAD.end);
  try {
    await receive(answer, HEAD.start, bytes);
  } catch {
    // The file is shorter than that, or is stored compressed, so that its ranges mean nothing.
    return undefined;
  }
  signature.check(bytes);

  const size = await sizeOf(file, answer);
  if (!(size > SMALL_FILE_BYTES)) return undefined;

  const pieces = [{ ...HEAD, bytes }];

  return { size, pieces, stamp: stampOf(answer), isStampTelling: isStampTelling(answer) };
}

function revalidation({ stamp }: Edition): DataFile['isUnchanged'] {
  return async (file) => {
    const answer = await requestSpan(file, { start: 0, end: 1 }).catch(() => undefined);
    void answer?.body?.cancel();

    return answer !== undefined && stampOf(answer) === stamp;
  };
}

async function partOf(format: IndexedFormat, file: DataFile, ranges: Ranges, options: ForView) {
  // What looks like damage may be a change.
  const part = await format.readPart(file, ranges, options).catch(async (error: unknown) => {
    if (!(error instanceof Mismatch)) await ranges.confirm();
    throw error;
  });
  if (part) await ranges.confirm();

  return part;
}

/** Undefined if the file is better downloaded plainly. Throws `Mismatch`. */
async function readEdition(
  format: IndexedFormat,
  file: DataFile,
  edition: Edition,
  options: ReadOptions,
): Promise<Dataset | undefined> {
  const { view } = options;
  const ranges = new Ranges(file, edition);
  const part = view && (await partOf(format, file, ranges, { ...options, view }));
  const reusable = edition.isStampTelling ? edition : undefined;

  if (part) {
    const { dataset, ...rest } = part;

    file.isUnchanged = reusable && revalidation(reusable);

    return {
      ...dataset,
      part: { ...rest, covered: view, reread: rereader(format, options, reusable) },
    };
  }
  if (!reusable || lengthOf(edition.pieces) < edition.size * REUSED_SHARE) return undefined;

  const bytes = await ranges.whole();
  file.isUnchanged = revalidation(edition);

  return format.readWhole(file, new Arrivals(bytes), options);
}

function rereader(format: IndexedFormat, options: ReadOptions, held?: Edition): Part['reread'] {
  return (file, view) => readIndexed(format, file, { ...options, view }, held);
}

export async function readIndexed(
  format: IndexedFormat,
  file: DataFile,
  options: ReadOptions,
  held?: Edition,
): Promise<Dataset> {
  const { signature } = format;
  const isRanged = options.view && !(file.from instanceof Blob);
  let whole: Response | undefined;

  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const opened = attempt === 0 && held ? held : isRanged && (await open(file, signature));
    if (opened instanceof Response) whole = opened;
    if (!opened || opened instanceof Response) break;

    try {
      const dataset = await readEdition(format, file, opened, options);
      if (dataset) return dataset;
      break;
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
    }
  }

  return format.readWhole(
    file,
    await Arrivals.of(file, signature, MAX_INDEXED_BYTES, whole),
    options,
  );
}
