import { writeFile } from 'node:fs/promises';
import { TOOL_REFERENCE, toolReference } from './tool-reference.js';

await writeFile(TOOL_REFERENCE, await toolReference());
