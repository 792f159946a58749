import type { Api } from '../../tools/api.ts';

/**
 * One `api` for the life of an element. It stands for that of whichever project is open, and can be
 * called before the tools have loaded, when their names are not yet known.
 */
export function lazyApi(loaded: () => Api | undefined, load: () => Promise<Api>): Api {
  const methods: Api = {};

  const isMethod = (name: string | symbol): name is string => {
    const api = loaded();
    if (typeof name !== 'string' || name === 'then' || name in Object.prototype) return false;

    return !api || Object.hasOwn(api, name);
  };
  const method = (name: string) =>
    (methods[name] ??= async (...values) => {
      const found = (await load())[name];
      if (!found) throw new TypeError(`api.${name} is not a function`);

      return found(...values);
    });

  return new Proxy<Api>(
    {},
    {
      get: (plain, name) => (isMethod(name) ? method(name) : (Reflect.get(plain, name) as unknown)),
      has: (plain, name) => isMethod(name) || name in plain,
      ownKeys: () => Object.keys(loaded() ?? {}),
      getOwnPropertyDescriptor: (_, name) =>
        isMethod(name) ? { value: method(name), enumerable: true, configurable: true } : undefined,
    },
  );
}
