import type { Progress } from '../data/contract.ts';
import type { Phrase } from '../language.ts';

/** Work that ends sooner than this is never listed, so that nothing flashes. */
const LISTED_AFTER_MS = 300;

export interface Task {
  title: Phrase;
  layerId?: string;
  progress?: Progress;
  cancel(): void;
}

/** The tool calls that are taking long, whoever made them. Fires `change`. */
export class Tasks extends EventTarget {
  all: readonly Task[] = [];

  /** Lists a task until `ended` aborts. Returns the function that reports its progress. */
  add(task: Task, ended: AbortSignal): (progress?: Progress) => void {
    const timer = setTimeout(() => ended.aborted || this.set([...this.all, task]), LISTED_AFTER_MS);

    ended.addEventListener('abort', () => {
      clearTimeout(timer);
      if (this.all.includes(task)) this.set(this.all.filter((other) => other !== task));
    });

    return (progress) => {
      task.progress = progress;
      if (this.all.includes(task)) this.set(this.all);
    };
  }

  private set(all: readonly Task[]) {
    this.all = all;
    this.dispatchEvent(new Event('change'));
  }
}
