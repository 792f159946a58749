import type { Tool } from '../tool.ts';

export const projectSetTools: Tool[] = [];
