import type { Language } from '../../../language.ts';
import type { Recorder } from '../recorder.ts';
import { runCommand } from './commands.ts';
import { answerHere } from './here.ts';
import { isCommand } from './is-command.ts';
import { answerNearest } from './nearest.ts';
import { readQuestion } from './question.ts';
import { search } from './search.ts';

/** No name is longer, and reading a pasted page for question shapes would take too long. */
const MAX_QUESTION_LENGTH = 200;

/** Answers a command or plain words from the map's own tools, without a model. */
export function answerPlainly(message: string, recorder: Recorder, language: Language) {
  if (isCommand(message)) return runCommand(message, recorder);

  const question = readQuestion(message.slice(0, MAX_QUESTION_LENGTH));

  if (question.type === 'here') return answerHere(question, recorder, language);

  return question.type === 'nearest'
    ? answerNearest(question, recorder, language)
    : search(question.words, recorder);
}
