import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { KasugaiError } from '../errors.ts';
import type { Input, Tool, ToolDefinition } from './tool.ts';

const MAX_ISSUES = 5;
const MAX_ISSUE_LENGTH = 200;

export function invalidArguments(tool: string, issues: readonly string[]): KasugaiError {
  const list = issues
    .slice(0, MAX_ISSUES)
    .map((issue) => issue.slice(0, MAX_ISSUE_LENGTH))
    .join('; ');

  return new KasugaiError('invalidArguments', {
    en: `Bad arguments for ${tool}: ${list}.`,
    ja: `${tool} の引数に誤りがあります（${list}）`,
  });
}

function explain(issue: v.BaseIssue<unknown>, known: string[]): string {
  const path = v.getDotPath(issue);
  if (!path) return issue.message;
  if (issue.expected === 'never') {
    const isNested = path.includes('.');

    return `"${path}" is not an argument${isNested ? '' : ` (it takes: ${known.join(', ') || 'none'})`}`;
  }

  return issue.input === undefined ? `"${path}" is required` : `"${path}": ${issue.message}`;
}

/** Declares a built-in tool. The model's declaration, `api` and the reference all come from this. */
export function defineTool<Entries extends v.ObjectEntries, Result extends object>({
  input,
  ...definition
}: ToolDefinition<v.InferOutput<v.StrictObjectSchema<Entries, undefined>>, Result> & {
  input: Entries;
}): Tool {
  const schema = v.strictObject(input) as Input;

  return {
    ...(definition as ToolDefinition<unknown, object>),
    source: 'built-in',

    inputSchema() {
      const { properties, required } = toJsonSchema(schema, {
        typeMode: 'input',
        ignoreActions: ['trim'],
        overrideSchema: ({ valibotSchema, jsonSchema }) =>
          valibotSchema.type === 'instance' ? { ...jsonSchema, type: 'object' } : undefined,
      });

      return { type: 'object', properties, ...(required?.length ? { required } : {}) };
    },

    parse(args) {
      // Models write null for an argument that they mean to leave out.
      const given =
        args && typeof args === 'object' && !Array.isArray(args)
          ? Object.fromEntries(Object.entries(args).filter(([, value]) => (value ?? null) !== null))
          : args;
      const parsed = v.safeParse(schema, given);
      if (parsed.success) return parsed.output;

      throw invalidArguments(
        definition.name,
        parsed.issues.map((issue) => explain(issue, Object.keys(input))),
      );
    },
  };
}
