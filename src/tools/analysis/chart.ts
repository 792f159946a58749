import type { Tool } from '../tool.ts';

export const chartTools: Tool[] = [];
