import { isObject, type JsonObject } from './json.ts';

/** Keywords whose values are data, not schemas. */
const LITERALS = new Set(['const', 'default', 'enum', 'examples']);
const DROPPED = new Set(['$schema', '$id', '$defs', 'definitions']);

function resolve(root: JsonObject, reference: string): unknown {
  return reference
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce<unknown>((node, key) => (isObject(node) ? node[key] : undefined), root);
}

/**
 * A tool's schema in the form that every server takes: references inlined, `properties` present,
 * and no pattern that llama.cpp refuses. It only guides the model; the tool checks the real one.
 */
export function portableSchema(root: JsonObject): JsonObject {
  function convertEntry(key: string, value: unknown, open: string[]): unknown {
    if (LITERALS.has(key)) return value;
    if (key !== 'properties' || !isObject(value)) return convert(value, open);

    return Object.fromEntries(
      Object.entries(value).map(([name, schema]) => [name, convert(schema, open)]),
    );
  }

  /** `open` lists the references being inlined; one that comes round again accepts anything. */
  function convert(node: unknown, open: string[]): unknown {
    if (Array.isArray(node)) return node.map((item) => convert(item, open));
    if (!isObject(node)) return node;

    const { $ref, ...own } = node;
    if (typeof $ref === 'string') {
      const target = $ref.startsWith('#') && !open.includes($ref) && resolve(root, $ref);

      return convert({ ...(isObject(target) && target), ...own }, [...open, $ref]);
    }

    return Object.fromEntries(
      Object.entries(own)
        .filter(([key]) => !DROPPED.has(key))
        .filter(([key, value]) => key !== 'pattern' || /^\^.*\$$/.test(String(value)))
        .map(([key, value]) => [key, convertEntry(key, value, open)]),
    );
  }

  return { type: 'object', properties: {}, ...(convert(root, ['#']) as JsonObject) };
}
