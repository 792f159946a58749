import { expose } from 'comlink';
import { carryErrors } from './errors.ts';

/** The worker's side of `startWorker`. */
export function serve(api: object): void {
  carryErrors();
  expose(api);
  postMessage('started');
}
