export interface Job {
  /** The user's words, shown until the job has an exchange of its own. */
  question?: string;
  /** It was still waiting when the conversation was cleared, and leaves no trace. */
  isDiscarded?: boolean;
  readonly abort: AbortController;
}

/** Runs a chat's jobs one after another. */
export class Queue {
  /** The first is running. */
  jobs: Job[] = [];
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly onChange: () => void) {}

  add<Result>(question: string | undefined, run: (job: Job) => Promise<Result>): Promise<Result> {
    const job = { question, abort: new AbortController() };
    const done = this.last
      .then(() => run(job))
      .finally(() => {
        this.jobs = this.jobs.filter((other) => other !== job);
        this.onChange();
      });

    this.jobs = [...this.jobs, job];
    this.last = done.catch(() => {});
    this.onChange();

    return done;
  }

  /** Stops the oldest job that has not been stopped yet. */
  stop(): void {
    this.jobs.find(({ abort }) => !abort.signal.aborted)?.abort.abort();
  }

  stopAll(): void {
    for (const { abort } of this.jobs) abort.abort();
  }

  discardAll(): void {
    for (const job of this.jobs) job.isDiscarded = true;
    this.stopAll();
  }
}
