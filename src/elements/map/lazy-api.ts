import type { Api } from '../../tools/api.ts';

/**
 * One `api` for the life of an element. It stands for that of whichever project is open, and can be
 * called before the tools have loaded, when their names are not yet known.
 */
export function lazyApi(loaded: () => Api | undefined, load: () => Promise<Api>): Api {
  const method = (name: string | symbol) => {
    const api = loaded();
    if (typeof name !== 'string' || name === 'then') return undefined;
    if (api && !Object.hasOwn(api, name)) return undefined;

    return async (...values: unknown[]) => {
      const found = (await load())[name];
      if (!found) throw new TypeError(`api.${name} is not a function`);

      return found(...values);
    };
  };

  return new Proxy(
    {},
    {
      get: (_, name) => method(name),
      has: (_, name) => method(name) !== undefined,
      ownKeys: () => Object.keys(loaded() ?? {}),
      getOwnPropertyDescriptor: (_, name) => ({
        value: method(name),
        enumerable: true,
        configurable: true,
      }),
    },
  );
}
