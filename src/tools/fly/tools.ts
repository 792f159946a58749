import type { Tool } from '../tool.ts';

export const flyTools: Tool[] = [];
