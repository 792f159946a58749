import * as v from 'valibot';
import { trim, type Turn } from '../../agent/history.ts';
import type { Citation } from '../../evidence.ts';
import { read, write } from '../../storage.ts';
import { ExchangeSchema, type Exchange } from './exchange.ts';

const MAX_EXCHANGES = 100;

const JsonObjectSchema = v.record(v.string(), v.unknown());

const StepSchema = v.object({
  text: v.string(),
  calls: v.array(
    v.object({
      id: v.string(),
      name: v.string(),
      args: JsonObjectSchema,
      ok: v.boolean(),
      output: v.string(),
    }),
  ),
  echo: v.optional(v.object({ source: v.string(), items: v.array(JsonObjectSchema) })),
});

const StoredSchema = v.object({
  exchanges: v.array(ExchangeSchema),
  history: v.array(
    v.object({
      id: v.string(),
      question: v.string(),
      situation: v.string(),
      steps: v.array(StepSchema),
    }),
  ),
  news: v.array(v.string()),
});

/** What an earlier visit changed is no longer there to undo, and nothing of it still runs. */
function restored({ undo, ending, ...exchange }: Exchange): Exchange {
  return {
    ...exchange,
    ending: ending ?? { reason: 'stopped' },
    undo: undo === 'done' ? undo : undefined,
  };
}

/** Outlives the elements, so that a host which replaces one loses nothing. */
const opened = new Map<string, Conversation>();

/** What was said about one project: for the screen, and for the model. Fires `change`. */
export class Conversation extends EventTarget {
  exchanges: Exchange[] = [];
  /** The model's turns, each under the id of its exchange. */
  history: Turn[] = [];
  /** What the model should hear with the next question. */
  news: string[] = [];
  /** What the user has typed and not yet sent. */
  draft = '';
  /** The browser refused the last save. */
  isUnsaved = false;
  readonly loaded: Promise<void>;

  /** Without a key it is never stored. */
  constructor(private readonly key?: string) {
    super();
    this.loaded = key ? this.load(key) : Promise.resolve();
  }

  static open(key: string): Conversation {
    const conversation = opened.get(key) ?? new Conversation(key);
    opened.set(key, conversation);

    return conversation;
  }

  /** What its answers rest on: the latest for each layer. */
  get sources(): Citation[] {
    const all = this.exchanges.flatMap(({ grounds }) => grounds?.sources ?? []);

    return [...new Map(all.map((citation) => [citation.layer, citation])).values()];
  }

  add(exchange: Exchange): void {
    this.exchanges = [...this.exchanges, exchange].slice(-MAX_EXCHANGES);
    this.changed();
  }

  putLast(id: string): void {
    this.exchanges = this.exchanges.toSorted((a, b) => +(a.id === id) - +(b.id === id));
    this.changed();
  }

  /** Does nothing if the exchange has been cleared away. */
  edit(id: string, change: (exchange: Exchange) => Partial<Exchange>): void {
    this.exchanges = this.exchanges.map((one) =>
      one.id === id ? { ...one, ...change(one) } : one,
    );
    this.changed();
  }

  turn(id: string): Turn | undefined {
    return this.history.find((turn) => turn.id === id);
  }

  /** Starts a turn of the model, which is also told the news. */
  addTurn(id: string, question: string, situation: string): void {
    const told = [...this.news.splice(0), situation].filter(Boolean).join('\n');

    this.history = [...this.history, { id, question, situation: told, steps: [] }];
  }

  editTurn(id: string, change: (turn: Turn) => Turn): void {
    this.history = trim(this.history.map((turn) => (turn.id === id ? change(turn) : turn)));
  }

  clear(): void {
    this.exchanges = [];
    this.history = [];
    this.news = [];
    this.changed();
    void this.save();
  }

  async save(): Promise<void> {
    if (!this.key) return;

    const { exchanges, history, news } = this;
    const stored = exchanges.length > 0 ? { exchanges, history, news } : undefined;

    this.isUnsaved = !(await write(this.key, stored));
    this.changed();
  }

  private async load(key: string) {
    const stored = v.safeParse(StoredSchema, await read(key));
    if (!stored.success) return;

    this.exchanges = stored.output.exchanges.slice(-MAX_EXCHANGES).map(restored);
    this.history = trim(stored.output.history);
    this.news = stored.output.news;
    this.changed();
  }

  private changed() {
    this.dispatchEvent(new Event('change'));
  }
}
