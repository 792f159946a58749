import type { Basemap, Layer } from '../project/model.ts';
import { basemapOf, layersOf } from '../project/state.ts';
import type { Store } from '../project/store.ts';

type Item = Layer | Basemap;

const secondsOf = ({ source }: Item) =>
  'refreshSeconds' in source ? source.refreshSeconds : undefined;

/** Calls `refresh` for every layer when the tab returns, and at each layer's `refresh=` interval. */
export function keepCurrent(
  store: Store,
  refresh: (item: Item, isPoll: boolean) => void,
  signal: AbortSignal,
) {
  const timers = new Map<string, ReturnType<typeof setInterval>>();
  const items = () => [...layersOf(store.state), basemapOf(store.state)];

  function plan() {
    const polled = signal.aborted || document.hidden ? [] : items().filter(secondsOf);
    const wanted = new Map(polled.map((item) => [`${item.id} ${secondsOf(item)}`, item]));

    for (const [key, timer] of timers) {
      if (wanted.has(key)) continue;

      clearInterval(timer);
      timers.delete(key);
    }
    for (const [key, item] of wanted) {
      const poll = () =>
        refresh(
          items().find(({ id }) => id === item.id)!,
          true,
        );

      if (!timers.has(key)) timers.set(key, setInterval(poll, secondsOf(item)! * 1000));
    }
  }

  function resume() {
    plan();
    if (!document.hidden) items().forEach((item) => refresh(item, false));
  }

  store.addEventListener('change', plan, { signal });
  document.addEventListener('visibilitychange', resume, { signal });
  addEventListener('online', resume, { signal });
  signal.addEventListener('abort', plan);
  plan();
}
