/** What is said of a binary file that is not what it should be. */
import { KasugaiError, problemOf } from '../../../errors.ts';
import type { Format } from '../../../formats.ts';
import { refuseWrongFile } from '../wrong-file.ts';

export class Signature {
  /** `magic` is how every such file begins. */
  constructor(
    private readonly format: Format,
    private readonly name: string,
    private readonly magic: string,
  ) {}

  check(head: Uint8Array): void {
    const { format, name, magic } = this;
    const start = String.fromCharCode(...head.subarray(0, magic.length));
    if (start === magic) return;

    refuseWrongFile(head, format);
    if (magic.startsWith(start)) throw this.cutShort();

    throw new KasugaiError('invalidData', {
      en: `This is not a ${name} file: it does not begin as one does.`,
      ja: `${name} 形式のファイルではありません（先頭の内容が異なります）。`,
    });
  }

  cutShort(): KasugaiError {
    return new KasugaiError('invalidData', {
      en: `The ${this.name} file is cut short. Export or upload it again.`,
      ja: `${this.name} ファイルが途中で切れています。書き出しかアップロードをやり直してください。`,
    });
  }

  damaged(cause: string): KasugaiError {
    return new KasugaiError('invalidData', {
      en: `The ${this.name} file is damaged (${cause}). Export or upload it again.`,
      ja: `${this.name} ファイルが壊れています（${cause}）。書き出しかアップロードをやり直してください。`,
    });
  }

  /** Runs code that trips over bad bytes, and blames the file if it does. */
  decoding<T>(decode: () => T): T {
    try {
      return decode();
    } catch (error) {
      throw error instanceof KasugaiError ? error : this.damaged(problemOf(error).en);
    }
  }
}
