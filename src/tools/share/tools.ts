import type { Tool } from '../tool.ts';

export const shareTools: Tool[] = [];
