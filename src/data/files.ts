import { untilAborted } from '../abort.ts';
import type { DataFile } from './readers/file.ts';

/** One reading of a file. */
export interface Copy<Content = unknown> {
  readonly identity: string | undefined;
  readonly content: Content;
  /** Later copies have higher numbers. */
  readonly serial: number;
  readonly isUnchanged: DataFile['isUnchanged'];
}

interface Wanted<Content> {
  /** Equal for readings that give the same content. With none, nothing is shared. */
  identity: string | undefined;
  file: DataFile;
  /** Asks the server before using a copy. */
  revalidate: boolean;
  /** Is given the content that is held, as `current` too if it still is. It may return just that. */
  read: (current?: Content, last?: Content) => Promise<Content>;
}

/** Lets layers share what was read from a file. A copy lives as long as some layer holds it. */
export class Files {
  private readonly reads = new Map<string | undefined, Promise<unknown>>();
  private serial = 0;

  constructor(private readonly held: () => Copy[]) {}

  newest<Content>(identity: string | undefined): Copy<Content> | undefined {
    const copies = identity ? this.held().filter((copy) => copy.identity === identity) : [];

    return copies.sort((a, b) => b.serial - a.serial)[0] as Copy<Content> | undefined;
  }

  /** Reads of one file take turns. Each copy is handed to `hold` before the next read begins. */
  async get<Content>(wanted: Wanted<Content>, hold: (copy: Copy) => void): Promise<Content> {
    const { identity, file } = wanted;
    const askedAt = this.serial;
    const earlier = identity && this.reads.get(identity);

    const read = untilAborted(Promise.resolve(earlier), file.signal).then(async () => {
      const copy = await this.copyFor(wanted, askedAt);
      hold(copy);

      return copy.content;
    });
    const turn = Promise.allSettled([earlier, read]).then(() => {
      if (this.reads.get(identity) === turn) this.reads.delete(identity);
    });
    this.reads.set(identity, turn);

    return read;
  }

  private async copyFor<Content>(wanted: Wanted<Content>, askedAt: number): Promise<Copy<Content>> {
    const { identity, file, revalidate } = wanted;
    const held = this.newest<Content>(identity);
    const isCurrent =
      held &&
      (!revalidate ||
        held.serial > askedAt ||
        file.from instanceof Blob ||
        (await held.isUnchanged?.(file)));
    const current = isCurrent ? held : undefined;

    const content = await wanted.read(current?.content, held?.content);
    if (held && content === held.content && !file.isUnchanged) return held;

    return {
      identity,
      content,
      serial: ++this.serial,
      isUnchanged: file.isUnchanged ?? current?.isUnchanged,
    };
  }
}

/** The copies that one load holds. */
export class Lease {
  readonly copies: Copy[] = [];

  constructor(
    private readonly files: Files,
    private readonly revalidate: boolean,
  ) {}

  /** Equal for two loads of one source and view that give the same dataset. */
  get revision(): string {
    return this.copies
      .map(({ serial }) => serial)
      .sort()
      .join();
  }

  /** Unless the server is to be asked, a whole copy is used at once: an update of it may be stalling. */
  async take<Content>(
    identity: string | undefined,
    file: DataFile,
    read: Wanted<Content>['read'],
    isWhole: (content: Content) => boolean = () => true,
  ): Promise<Content> {
    const { files, revalidate } = this;
    const hold = (copy: Copy) => this.copies.push(copy);
    const held = files.newest<Content>(identity);
    if (revalidate || !held || !isWhole(held.content))
      return files.get({ identity, file, revalidate, read }, hold);

    hold(held);

    return held.content;
  }
}
