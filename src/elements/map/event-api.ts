/** `api.on` and `api.off`: the map's DOM events under the names that KASUGAI Canvas gives them. */
import type { Api } from '../../tools/api.ts';

type Listener = (payload: unknown) => void;

type Removers = Map<unknown, Map<unknown, AbortController>>;

/** By element, event name and listener. Listeners outlive a project, so these do too. */
const allRemovers = new WeakMap<HTMLElement, Removers>();

export function eventApi(element: HTMLElement, ready: Promise<void>): Api {
  const removers: Removers = allRemovers.get(element) ?? new Map<unknown, never>();
  allRemovers.set(element, removers);

  const off = (name: unknown, listener: unknown) => {
    removers.get(name)?.get(listener)?.abort();

    return Promise.resolve(removers.get(name)?.delete(listener) ?? false);
  };

  const on = (name: unknown, listener: unknown) => {
    const remover = new AbortController();
    const { signal } = remover;
    const call = (payload?: unknown) => signal.aborted || (listener as Listener)(payload);

    void off(name, listener);
    removers.set(
      name,
      (removers.get(name) ?? new Map<unknown, AbortController>()).set(listener, remover),
    );

    // A listener that comes after `ready` still hears it.
    if (name === 'ready') ready.then(call, () => {});
    else
      element.addEventListener(
        `kasugai-${String(name)}`,
        (event) => call((event as CustomEvent).detail),
        { signal },
      );

    return Promise.resolve(true);
  };

  return { on, off };
}
