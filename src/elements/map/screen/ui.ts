import type { Language, Phrase } from '../../../language.ts';
import type { Mode, ToolOutcome } from '../../bus.ts';
import type { Session } from '../session.ts';
import type { Docked } from './dock.ts';
import type { Unfolded } from './layer-panel.ts';
import type { Report } from './messages.ts';
import type { Strings } from './strings.ts';
import type { PanelName } from './toolbar.ts';

/** What each part of the screen is given to render with. */
export interface Ui {
  session: Session;
  root: ShadowRoot;
  language: Language;
  mode: Mode;
  text: Strings;
  /** False for a tool that the site or the mode rules out, whose controls are then left out. */
  can(tool: string): boolean;
  /** Calls a tool as the user, and shows a failure that has no other place on the screen. */
  act(name: string, args: object): Promise<ToolOutcome>;
  /** Calls a tool as the user, for a control that shows its own failure. Resolves with that. */
  attempt(name: string, args: object, signal?: AbortSignal): Promise<Phrase | undefined>;
  /** Says on the map what came of the user's last action. */
  report(report: Report): void;
  /** Takes back all of them, or only one. */
  clearReports(only?: Report): void;
  /** Opens the table or the inspector under the map. */
  dock(content: Docked): void;
  open(panel: PanelName | undefined): void;
  closeSheet(): void;
  /** Opens the layer panel at one layer's tools. */
  unfold(tools: Unfolded): void;
  /** Moves the focus to the control of that name, once it is on screen. */
  focus(name: string): void;
  refresh(): void;
}
