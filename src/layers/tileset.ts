import { problemOf, type Problem } from '../errors.ts';
import type { Layer } from '../project/model.ts';
import type { TileRecipe, TilesetSource } from '../project/tileset-source.ts';
import type { Layers, Status } from './layers.ts';
import { isGoogle, TilesetFiles, type FileAccess, type Root } from './tileset-files.ts';
import { Survey, type Batch, type Sorting } from './tileset-survey.ts';

export interface TilesetHost extends FileAccess {
  call: Layers['call'];
  /** The key of a drawn vector layer that has nothing but points. */
  pointsOf(layer: Layer): string | undefined;
  changed(): void;
}

/** How the tiles that a view has asked for have fared. */
export interface TileReport {
  batches: Batch[];
  /** Nothing more is on its way for this view. */
  isSettled: boolean;
  /** How many tiles could not be drawn, and why the first could not. */
  failed?: { count: number; problem: Problem; isAll: boolean };
  /** Why a style expression of the line cannot be evaluated. */
  ruleFault?: string;
  /** Those that the tiles on screen carry. */
  credits: string[];
}

/** One 3D Tiles layer: its own file, and what its loaded tiles have told. */
export class Tileset {
  readonly files: TilesetFiles;
  readonly survey: Survey;
  /** Read anew, it is another object, and its tiles are then fetched anew. */
  root?: Root;
  report: Omit<TileReport, 'batches' | 'isSettled'> = { credits: [] };
  /** The latest. It may be of an earlier recipe, or lack the newest tiles. */
  sorting?: Sorting;
  /** Why its file could not be read. */
  problem?: Problem;
  /** Set while its file is on its way. */
  reading?: Promise<void>;
  /** Set while its features are being sorted. */
  sorter?: Promise<void>;
  /** Why its filter cannot be applied. */
  private refusal?: Problem;
  private recipe: TileRecipe = {};
  private life = new AbortController();
  private probing?: Promise<void>;
  private readAt = 0;
  private isOwed = false;
  private known: Status = { status: 'idle' };

  constructor(
    private readonly source: TilesetSource,
    private readonly host: TilesetHost,
  ) {
    this.files = new TilesetFiles(source, host);
    this.survey = new Survey(host);
  }

  /** The same object for as long as it says the same, so that a failure is announced once. */
  get status(): Status {
    const { root, report, known } = this;
    const problem = root
      ? (this.refusal ?? (report.failed?.isAll ? report.failed.problem : undefined))
      : this.problem;
    const stale = this.problem && { problem: this.problem, since: this.readAt };
    const unfailed: Status = root
      ? { status: 'ready', stale }
      : { status: this.reading ? 'loading' : 'idle' };
    const now: Status = problem ? { status: 'failed', problem } : unfailed;

    return (this.known = JSON.stringify(now) === JSON.stringify(known) ? known : now);
  }

  get work(): Promise<void> | undefined {
    return this.reading ?? this.probing ?? this.sorter;
  }

  /** The tiles' own, and the name that Google asks for beside them. */
  get credits(): string[] {
    return [
      ...(this.root && isGoogle(this.source.url) ? ['Google Maps'] : []),
      ...this.report.credits,
    ];
  }

  /** Reads its file and looks for its fields, unless that has been done. */
  async open(): Promise<void> {
    if (!this.root && !this.reading) void this.reload();
    while (this.reading ?? this.probing) await (this.reading ?? this.probing);
  }

  /** What is drawn stays until this succeeds. `problem` then says if it has not. */
  async reload(): Promise<void> {
    this.stop();
    if (this.root ?? this.problem) this.files.cache = 'no-cache';
    this.problem = undefined;

    const { signal } = this.life;

    this.reading = this.files.root(signal).then(
      (root) => this.succeed(root, signal),
      (error) => this.finish(signal, () => (this.problem = problemOf(error))),
    );
    this.host.changed();
    await this.reading;
  }

  stop(): void {
    this.life.abort();
    this.life = new AbortController();
    this.reading = this.probing = undefined;
  }

  /** Names the filter and the classes that its features are to be sorted by. */
  follow(recipe: TileRecipe): void {
    if (JSON.stringify(recipe) === JSON.stringify(this.recipe)) return;

    this.recipe = recipe;
    this.resort();
  }

  /** Called by the view. */
  tell({ batches, isSettled, ...report }: TileReport): void {
    const { survey } = this;
    const told = () => JSON.stringify([this.report, survey.fields.size]);
    const [before, { batches: held, isRepresentative }] = [told(), { ...survey }];

    this.report = report;
    survey.take(batches, isSettled);
    if (survey.batches !== held || survey.isRepresentative !== isRepresentative) this.resort();
    if (told() !== before) this.host.changed();
  }

  /** Called by a view that cannot draw it at all. */
  fail(problem: Problem): void {
    this.tell({
      batches: [],
      isSettled: true,
      credits: [],
      failed: { count: 1, problem, isAll: true },
    });
  }

  /** Called by a view that has stopped drawing it. */
  leave(): void {
    this.report = { credits: [] };
    this.survey.take([], false);
    this.resort();
  }

  /** Sorts the loaded features again. One sort runs at a time, and the last is of what is there by then. */
  resort(): void {
    this.isOwed = true;
    this.sorter ??= this.sortWhileOwed();
  }

  private async sortWhileOwed() {
    await Promise.resolve();
    while (this.isOwed) {
      const { recipe, survey, sorting, refusal } = this;
      // Until a tile has named some fields, none can be called unknown.
      const isWanted = (recipe.where ?? recipe.thematic) && survey.fields.size > 0;

      this.isOwed = false;
      try {
        this.sorting = isWanted ? await survey.sort(recipe) : undefined;
        this.refusal = undefined;
      } catch (error) {
        this.sorting = undefined;
        this.refusal = problemOf(error);
      }
      if (this.sorting !== sorting || this.refusal !== refusal) this.host.changed();
    }
    this.sorter = undefined;
  }

  private succeed(root: Root, signal: AbortSignal) {
    this.finish(signal, () => {
      this.root = root;
      this.readAt = Date.now();
      this.probing = this.files.fieldsUnder(root, signal).then((fields) =>
        this.finish(signal, () => {
          fields.forEach((field) => this.survey.fields.add(field));
          this.probing = undefined;
          this.resort();
        }),
      );
    });
  }

  private finish(signal: AbortSignal, apply: () => unknown) {
    if (signal.aborted) return;

    this.reading = undefined;
    apply();
    this.host.changed();
  }
}
