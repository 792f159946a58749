import type { ToolDeclaration } from '../../elements/bus.ts';
import { isObject, parseObject, type JsonObject } from '../json.ts';
import { plainName } from '../prompt.ts';

export interface GeminiTool {
  declaration: { name: string; description: string; parametersJsonSchema?: JsonObject };
  /** Turns the arguments that the model wrote into those that the tool takes. */
  restore(args: JsonObject): JsonObject;
}

/** Gemini may answer `{}` for an object whose keys are not listed, so it is asked for as text. */
function isFreeForm(schema: unknown): schema is JsonObject {
  return isObject(schema) && schema.type === 'object' && !Object.keys(schema.properties ?? {})[0];
}

function asText({ description }: JsonObject): JsonObject {
  const lead = typeof description === 'string' ? `${description} ` : '';

  return { type: 'string', description: `${lead}(A JSON object, written as a string.)` };
}

/** Declares a tool within Gemini's rules for parameter names and free-form objects. */
export function geminiTool({ name, description, inputSchema }: ToolDeclaration): GeminiTool {
  const parameters = new Map<string, { realName: string; schema: unknown }>();
  for (const [realName, schema] of Object.entries(inputSchema.properties ?? {})) {
    parameters.set(plainName(realName, parameters), { realName, schema });
  }

  const listed = [...parameters];
  const required: unknown[] = Array.isArray(inputSchema.required) ? inputSchema.required : [];
  const parametersJsonSchema = {
    ...inputSchema,
    properties: Object.fromEntries(
      listed.map(([key, { schema }]) => [key, isFreeForm(schema) ? asText(schema) : schema]),
    ),
    ...(required.length > 0 && {
      required: listed
        .filter(([, { realName }]) => required.includes(realName))
        .map(([key]) => key),
    }),
  };

  function restoreEntry([key, value]: [string, unknown]): [string, unknown] {
    const parameter = parameters.get(key);
    const isEncoded = typeof value === 'string' && isFreeForm(parameter?.schema);

    return [parameter?.realName ?? key, isEncoded ? (parseObject(value) ?? value) : value];
  }

  return {
    declaration: { name, description, ...(listed.length > 0 && { parametersJsonSchema }) },
    restore: (args) => Object.fromEntries(Object.entries(args).map(restoreEntry)),
  };
}
