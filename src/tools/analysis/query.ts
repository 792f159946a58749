import type { Tool } from '../tool.ts';

export const queryTools: Tool[] = [];
