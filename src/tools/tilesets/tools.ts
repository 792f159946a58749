import type { Tool } from '../tool.ts';

export const tilesetTools: Tool[] = [];
