import type { Tool } from '../tool.ts';

export const drawTools: Tool[] = [];
