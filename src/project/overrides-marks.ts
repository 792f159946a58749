/** Names the lines of a site's file in a way that outlasts changes to the file. */
import CRC32 from 'crc-32';
import { likenessesOf } from './line-ids.ts';
import type { Line } from './model.ts';

export const digest = (text: string) => (CRC32.str(text) >>> 0).toString(36);

/**
 * A mark is the digests of a line's text, title and URL, between dots. A title or URL that several
 * lines share tells nothing, and is left empty.
 */
export class Marks {
  private static readonly known = new WeakMap<readonly Line[], Marks>();
  private readonly byId = new Map<string, string>();
  /** For each strength of likeness: the lines that have each. */
  private readonly alike = [0, 1, 2].map(() => new Map<string, Line[]>());
  private readonly byDigest = [0, 1, 2].map(() => new Map<string, Line>());

  static of(lines: readonly Line[]): Marks {
    if (!this.known.has(lines)) this.known.set(lines, new Marks(lines));

    return this.known.get(lines)!;
  }

  private constructor(lines: readonly Line[]) {
    const listed = lines.map((line) => {
      const likenesses = likenessesOf(line.text);
      const [repeat] = likenesses.map((likeness, strength) => {
        const alike = this.alike[strength]!;
        if (!alike.has(likeness)) alike.set(likeness, []);

        return alike.get(likeness)!.push(line);
      });

      return { line, likenesses, repeat };
    });

    for (const { line, likenesses, repeat } of listed) {
      const digests = likenesses.map((likeness, strength) => {
        if (strength === 0) return digest(`${repeat} ${likeness}`);

        return this.alike[strength]!.get(likeness)!.length === 1 ? digest(likeness) : '';
      });

      this.byId.set(line.id, digests.join('.'));
      digests.forEach((one, strength) => one && this.byDigest[strength]!.set(one, line));
    }
  }

  /** Undefined for a line that is not the site's. */
  markOf(id?: string): string | undefined {
    return this.byId.get(id ?? '');
  }

  /** The line that a mark, perhaps from an earlier edition of the file, now stands for. */
  find(mark = ''): Line | undefined {
    return mark
      .split('.')
      .map((one, strength) => this.byDigest[strength]?.get(one))
      .find((line) => line);
  }

  /** Whether the line is still as it was when it was marked. */
  isUnchanged(mark: string): boolean {
    return this.byDigest[0]!.has(mark.split('.')[0]!);
  }

  /** The lines that have the title of this one. */
  namesakes(text: string): Line[] {
    return this.alike[1]!.get(likenessesOf(text)[1]!) ?? [];
  }
}
