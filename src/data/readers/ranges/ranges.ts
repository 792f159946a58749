import { KasugaiError } from '../../../errors.ts';
import { MAX_INDEXED_BYTES } from '../binary/limits.ts';
import { checkSize, MEGABYTE, type DataFile } from '../file.ts';
import {
  isRefusedRange,
  Mismatch,
  PARTIAL_CONTENT,
  receive,
  requestSpan,
  stampOf,
} from './answers.ts';
import { lengthOf, merged, missing, type Span } from './spans.ts';

/** As many as a browser sends to one host at once. One that had to queue might time out. */
const PARALLEL_REQUESTS = 6;
const KEPT_BYTES = 128 * MEGABYTE;

export interface Piece extends Span {
  bytes: Uint8Array;
}

/** One content of a file on a server, and what has been fetched of it. */
export interface Edition {
  size: number;
  stamp: string;
  /** False if the server gives nothing that tells this content from the next. */
  isStampTelling: boolean;
  /** The newest last. They may overlap. */
  pieces: Piece[];
}

/** Gives any of the bytes that were asked for. */
export type Slicer = (span: Span) => Uint8Array;

const holds = (outer: Span, inner: Span) => outer.start <= inner.start && outer.end >= inner.end;

const slice = (piece: Piece, { start, end }: Span) =>
  piece.bytes.subarray(start - piece.start, end - piece.start);

const blank = ({ start, end }: Span) => ({ start, end, bytes: new Uint8Array(end - start) });

const tooWide = () =>
  new KasugaiError('tooLarge', {
    en: `This view needs more of the file than the limit of ${MAX_INDEXED_BYTES / MEGABYTE} MB. Zoom in, or split the file.`,
    ja: `この範囲の表示に必要なデータが上限の ${MAX_INDEXED_BYTES / MEGABYTE} MB を超えています。地図を拡大するか、ファイルを分割してください。`,
  });

/** One read of an edition. Bytes of any other content are a `Mismatch`. */
export class Ranges {
  readonly size: number;
  private readonly used: Piece[];

  constructor(
    private readonly file: DataFile,
    readonly edition: Edition,
  ) {
    this.size = edition.size;
    this.used = [...edition.pieces];
  }

  /** False if so many bytes are most of a file that can be read whole. */
  isWorthwhile(spans: readonly Span[]): boolean {
    return this.size > MAX_INDEXED_BYTES || lengthOf(merged(spans)) < this.size / 2;
  }

  /** The spans must lie within the file. */
  async read(spans: readonly Span[]): Promise<Slicer> {
    const wanted = merged(spans);
    if (lengthOf(wanted) > MAX_INDEXED_BYTES) throw tooWide();

    const held = this.edition.pieces;
    const gaps: Piece[] = [];
    const pieces = wanted.map((span) => {
      const whole = held.find((piece) => holds(piece, span));
      if (whole) return whole;

      const piece = blank(span);
      for (const old of held) {
        const shared = { start: Math.max(old.start, span.start), end: Math.min(old.end, span.end) };
        if (shared.start < shared.end) slice(piece, shared).set(slice(old, shared));
      }
      gaps.push(...missing(span, held).map((gap) => ({ ...gap, bytes: slice(piece, gap) })));

      return piece;
    });

    await this.fill(gaps);
    this.used.push(...gaps);
    this.keep(pieces);

    return (span) =>
      slice(
        pieces.find((piece) => holds(piece, span))!,
        span,
      );
  }

  async bytes(span: Span): Promise<Uint8Array> {
    return (await this.read([span]))(span);
  }

  whole(): Promise<Uint8Array> {
    checkSize(this.size, MAX_INDEXED_BYTES);

    return this.bytes({ start: 0, end: this.size });
  }

  /** With no stamp to go by, the bytes are of one content if a second reading gives them again. */
  async confirm(): Promise<void> {
    if (this.edition.isStampTelling) return;

    const again = this.used.map(blank);
    await this.fill(again);

    for (const [place, { bytes }] of again.entries()) {
      const first = this.used[place]!.bytes;
      if (!bytes.every((byte, at) => byte === first[at])) throw new Mismatch();
    }
  }

  private async fill(gaps: Piece[]): Promise<void> {
    const waiting = gaps.toReversed();
    const total = lengthOf(gaps);
    let done = 0;

    const lane = async () => {
      for (let gap = waiting.pop(); gap; gap = waiting.pop()) {
        await receive(await this.request(gap), gap.start, gap.bytes, (count) =>
          this.file.report({ done: (done += count), total }),
        );
      }
    };

    try {
      await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, lane));
    } finally {
      waiting.length = 0;
    }
  }

  private async request(span: Span): Promise<Response> {
    const answer = await requestSpan(this.file, span).catch((error: unknown) => {
      throw isRefusedRange(error) ? new Mismatch() : error;
    });
    if (answer.status === PARTIAL_CONTENT && stampOf(answer) === this.edition.stamp) return answer;

    void answer.body?.cancel();
    throw new Mismatch();
  }

  private keep(fresh: Piece[]): void {
    const older = this.edition.pieces.filter((old) => !fresh.some((piece) => holds(piece, old)));
    const pieces = [...older, ...new Set(fresh)];

    while (lengthOf(pieces) > KEPT_BYTES) pieces.shift();
    this.edition.pieces = pieces;
  }
}
