import type { Tool } from '../tool.ts';

export const locationTools: Tool[] = [];
