import type { Connection } from '../../agent/connection.ts';
import type { AgentEvent, Ending, StepContext } from '../../agent/loop.ts';
import type { AgentWorker } from './agent-worker.ts';
import type { Recorder } from './recorder.ts';
import { StreamedAnswer } from './streamed-answer.ts';

export interface ModelTurn {
  worker: AgentWorker;
  connection: Connection;
  context(): Promise<StepContext>;
  /** Whether the loop is waiting for a busy server. */
  onWaiting(isWaiting: boolean): void;
}

/** Has the model carry on the recorder's turn, and writes what it does into the conversation. */
export async function runModelTurn(turn: ModelTurn, recorder: Recorder): Promise<Ending> {
  const { conversation, signal } = recorder;
  const { id } = recorder.exchange;
  const answer = new StreamedAnswer(recorder);

  function emit(event: AgentEvent) {
    turn.onWaiting(event.type === 'waiting');

    if (event.type === 'text') return answer.update(event.text);
    if (event.type === 'waiting') return;

    answer.close();
    if (event.type === 'unreadable') {
      recorder.refuse(event.name, event.args, {
        code: 'invalidArguments',
        en: event.message,
        ja: `${event.name} に渡された引数を読み取れませんでした。`,
      });
    } else {
      conversation.editTurn(id, (one) => ({ ...one, steps: [...one.steps, event.step] }));
      void conversation.save();
    }
  }

  async function callTool(name: string, args: object) {
    turn.onWaiting(false);
    answer.close();
    const { result, forModel } = await recorder.call(name, args);

    return { ok: result.ok, forModel };
  }

  const { history } = conversation;
  const upToThis = history.slice(0, history.findIndex((one) => one.id === id) + 1);
  const host = { context: () => turn.context(), callTool, emit };
  const ending = await turn.worker.run(turn.connection, upToThis, host, signal);
  turn.onWaiting(false);
  answer.close();

  return ending;
}
