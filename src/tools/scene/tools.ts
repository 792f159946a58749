import type { Tool } from '../tool.ts';

export const sceneTools: Tool[] = [];
