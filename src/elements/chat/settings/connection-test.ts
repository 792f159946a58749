import type { Connection } from '../../../agent/connection.ts';
import type { Host } from '../../../agent/loop.ts';
import type { Problem } from '../../../errors.ts';
import type { AgentWorker } from '../agent-worker.ts';

const TURN = { id: 'test', question: 'Reply with the word OK.', situation: '', steps: [] };
/** Some servers chat but refuse tools, and the assistant is useless without them. */
const TOOL = { name: 'ping', description: 'Does nothing.', inputSchema: {} };

const host: Host = {
  context: () => Promise.resolve({ instructions: '', tools: [TOOL], maxSteps: 1 }),
  callTool: () => Promise.resolve({ ok: true, forModel: '{"ok":true}' }),
  emit() {},
};

/** Makes one small request, the way a turn does. Undefined means that nothing went wrong. */
export async function testConnection(
  worker: AgentWorker,
  connection: Connection,
  signal: AbortSignal,
): Promise<Problem | undefined> {
  const ending = await worker.run(connection, [TURN], host, signal);

  return ending.reason === 'error' ? ending.problem : undefined;
}
