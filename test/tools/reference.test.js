import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { TOOL_REFERENCE, toolReference } from '../../scripts/tool-reference.js';

test('the tool reference matches the tools', async () => {
  assert.ok(
    (await readFile(TOOL_REFERENCE, 'utf8')) === (await toolReference()),
    'Run "npm run docs".',
  );
});
