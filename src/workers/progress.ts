import { releaseProxy, type Remote } from 'comlink';
import type { Progress } from '../data/contract.ts';

type Report = (progress: Progress) => void;

const PROGRESS_INTERVAL_MS = 100;

/** Runs `work`, passing its progress to another thread now and then. */
export async function reporting<Result>(
  report: Report | undefined,
  work: (report: Report) => Promise<Result>,
): Promise<Result> {
  const remote = report as Remote<Report> | undefined;
  let nextAt = 0;

  try {
    return await work((progress) => {
      if (performance.now() < nextAt) return;

      nextAt = performance.now() + PROGRESS_INTERVAL_MS;
      void remote?.(progress);
    });
  } finally {
    nextAt = Infinity;
    remote?.[releaseProxy]();
  }
}
