import type { Language } from '../../../language.ts';
import type { Mode, ToolOutcome } from '../../bus.ts';
import type { Session } from '../session.ts';
import type { Strings } from './strings.ts';

/** What each part of the screen is given to render with. */
export interface Ui {
  session: Session;
  language: Language;
  mode: Mode;
  text: Strings;
  /** Calls a tool as the user, and shows a failure that has no other place on the screen. */
  act(name: string, args: object): Promise<ToolOutcome>;
  refresh(): void;
}
