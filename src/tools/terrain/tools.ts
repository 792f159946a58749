import * as v from 'valibot';
import { described, text } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import type { Tool } from '../tool.ts';

export const setTerrain = defineTool({
  name: 'setTerrain',
  group: 'scene',
  description: 'Turn the relief of the ground on or off.',
  input: {
    enabled: v.boolean(),
    source: v.optional(described(text, "plateau, reearth, gsi, or one of the project's own")),
  },
  api: { params: ['enabled', 'source'] },
  run: async (args, context) => (await import('./switching.ts')).switchTerrain(args, context),
  caption: ({ enabled }) =>
    enabled
      ? { en: 'Turned terrain on', ja: '地形を表示しました' }
      : { en: 'Turned terrain off', ja: '地形を非表示にしました' },
});

export const terrainTools: Tool[] = [setTerrain];
