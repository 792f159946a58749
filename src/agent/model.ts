/** What the loop and the providers know of each other. */
import type { ToolDeclaration } from '../elements/bus.ts';
import type { Connection } from './connection.ts';
import type { AnsweredCall } from './history.ts';
import type { JsonObject } from './json.ts';

export interface ModelMessage {
  role: 'model';
  text: string;
  calls: AnsweredCall[];
  /** Present only if this very model wrote the message. */
  echo?: JsonObject[];
}

/** Roles alternate, except that a model's message with calls may be followed by another. */
export type Message = { role: 'user'; text: string } | ModelMessage;

export interface Prompt {
  instructions: string;
  tools: ToolDeclaration[];
  messages: Message[];
}

export interface RequestedCall {
  /** Empty if the provider gave none. */
  id: string;
  name: string;
  /** As they came: an object, JSON text, broken JSON text or nothing. */
  args: unknown;
}

/** A reply that arrived whole. */
export interface Reply {
  text: string;
  calls: RequestedCall[];
  echo: JsonObject[];
}

export interface Listener {
  signal: AbortSignal;
  /** Called for every chunk, with or without new text, with all of the reply's text so far. */
  onProgress(text: string): void;
}

/** Makes one request. Anything short of a whole reply is a `ModelError`. */
export type Stream = (connection: Connection, prompt: Prompt, listener: Listener) => Promise<Reply>;
