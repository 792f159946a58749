import type { Tool } from '../tool.ts';

export const overlayTools: Tool[] = [];
