/** What is known of a tileset's features: the attributes of the tiles that the view has loaded. */
import type { Remote } from 'comlink';
import type { DataEngine } from '../data/contract.ts';
import type { Schemes } from '../data/style/thematic/classify.ts';
import type { Sorted } from '../data/tile-rows.ts';
import type { TileRecipe } from '../project/tileset-source.ts';
import { fold } from '../text.ts';
import type { Layers } from './layers.ts';

/** The features of one loaded tile. */
export interface Batch {
  count: number;
  fields: string[];
  /** The value of every `stride`th feature. */
  column(field: string, stride: number): unknown[];
}

/** How a recipe came out on the tiles that were loaded at the time. */
export interface Sorting extends Omit<Sorted, 'classes' | 'schemes'> {
  recipe: TileRecipe;
  /** For each feature: 0 if it is filtered out, else 1 plus its place in `legend`, if there is one. */
  classes: Map<Batch, Uint8Array>;
}

export type UseRows<Result> = (engine: Remote<DataEngine>, key: string) => Promise<Result>;

let lent = 0;

export class Survey {
  /** Of every tile so far: tiles differ, and a field must not go when its tiles do. */
  readonly fields = new Set<string>();
  batches: readonly Batch[] = [];
  /** A whole view has been loaded. Classes made before that would rest on whichever tile came first. */
  isRepresentative = false;
  private schemes: Schemes = new Map();
  private last?: { asked: string; batches: readonly Batch[]; answer: Promise<Sorting> };

  constructor(private readonly worker: Pick<Layers, 'call'>) {}

  get count(): number {
    return this.batches.reduce((sum, { count }) => sum + count, 0);
  }

  take(batches: readonly Batch[], isWholeView: boolean): void {
    const before = this.batches;
    const isSame =
      batches.length === before.length && batches.every((one, at) => one === before[at]);

    this.isRepresentative ||= isWholeView && batches.length > 0;
    if (isSame) return;

    this.batches = batches;
    for (const field of batches.flatMap(({ fields }) => fields)) this.fields.add(field);
  }

  /** Rejects if the filter is wrong. `isAnew`: classes of this kind need not stay as they were. */
  sort(recipe: TileRecipe, isAnew = false): Promise<Sorting> {
    const { batches, last } = this;
    const asked = JSON.stringify([recipe, this.fields.size, this.isRepresentative]);
    if (!isAnew && last?.asked === asked && last.batches === batches) return last.answer;

    const answer = this.sortNow(recipe, isAnew);

    this.last = { asked, batches, answer };
    answer.catch(() => (this.last = undefined));

    return answer;
  }

  /**
   * Asks the worker about the loaded features, or about `most` of them, evenly spread. Fields that
   * are not `wanted` have no values there.
   */
  read<Result>(wanted: (field: string) => boolean, use: UseRows<Result>, most = Infinity) {
    const { batches, count, fields } = this;
    const stride = Math.max(1, Math.ceil(count / most));
    const valuesOf = (field: string) => batches.flatMap((batch) => batch.column(field, stride));
    const rows = {
      count: batches.reduce((sum, batch) => sum + Math.ceil(batch.count / stride), 0),
      columns: new Map([...fields].map((field) => [field, wanted(field) ? valuesOf(field) : []])),
    };
    const key = `tile-rows-${lent++}`;

    return this.worker.call(async (engine) => {
      await engine.hold(key, rows);

      return use(engine, key).finally(() => engine.drop(key));
    });
  }

  private async sortNow(recipe: TileRecipe, isAnew: boolean): Promise<Sorting> {
    const { batches, isRepresentative, schemes: before } = this;
    // A superset of the fields that it names: PLATEAU's are far too many and too long to send all.
    const text = fold(`${recipe.where ?? ''} ${recipe.thematic?.colorBy ?? ''}`).replaceAll(
      '"',
      '',
    );
    const { classes, schemes, ...sorted } = await this.read(
      (field) => text.includes(fold(field).replaceAll('"', '')),
      (engine, key) =>
        engine.sort(key, { ...recipe, schemes: isAnew ? (new Map() as Schemes) : before }),
    );
    let end = 0;

    if (isRepresentative && (isAnew || this.schemes === before))
      this.schemes = new Map([...before, ...schemes]);

    const shares = batches.map(
      (batch) => [batch, classes.subarray(end, (end += batch.count))] as const,
    );

    return { ...sorted, recipe, classes: new Map(shares) };
  }
}
