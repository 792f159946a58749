import type { Tool } from '../tool.ts';

export const hereTools: Tool[] = [];
