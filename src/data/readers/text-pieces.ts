import { KasugaiError } from '../../errors.ts';
import type { Format } from '../../formats.ts';
import type { Phrase } from '../../language.ts';
import { bytesOf, type Chunks } from './chunks.ts';
import { HEAD_BYTES, refuseWrongFile } from './wrong-file.ts';

/** Small enough that what is made of a piece dies young, whatever chunks the network gives. */
const PIECE_BYTES = 64 * 1024;

/** The same bytes. The first chunk is long enough to tell the kind of file, or is all there is. */
export async function* withHead(chunks: Chunks): AsyncGenerator<Uint8Array, void> {
  let head: Uint8Array | undefined = new Uint8Array();

  for await (const chunk of chunks) {
    if (!head) {
      yield chunk;
      continue;
    }

    head = head.length === 0 ? chunk : await bytesOf([head, chunk]);
    if (head.length > HEAD_BYTES) {
      yield head;
      head = undefined;
    }
  }
  if (head) yield head;
}

/** Decodes a file as it arrives, once its start has shown that it is not something else. */
export async function* piecesOf(
  chunks: Chunks,
  format: Format,
  encodingOf: (head: Uint8Array) => { encoding: string; failure: Phrase },
): AsyncIterable<string> {
  let decode: ((piece: Uint8Array) => string) | undefined;

  for await (const chunk of withHead(chunks)) {
    if (!decode) {
      refuseWrongFile(chunk, format);
      decode = strictDecoder(encodingOf(chunk));
    }
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      yield decode(chunk.subarray(at, at + PIECE_BYTES));
    }
  }
}

function strictDecoder({ encoding, failure }: { encoding: string; failure: Phrase }) {
  let decoder: TextDecoder | undefined;

  return (piece: Uint8Array) => {
    try {
      decoder ??= new TextDecoder(encoding, { fatal: true });

      return decoder.decode(piece, { stream: true });
    } catch {
      throw new KasugaiError('invalidData', failure);
    }
  };
}
