export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The object that `text` holds, or undefined if it holds anything else. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);

    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A call's arguments in any form that servers send. Undefined if they are not a JSON object. */
export function readArguments(given: unknown): JsonObject | undefined {
  if (typeof given === 'string') return parseObject(given.trim() || '{}');

  return isObject(given) ? given : given == null ? {} : undefined;
}
