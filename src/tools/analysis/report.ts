import type { Tool } from '../tool.ts';

export const reportTools: Tool[] = [];
