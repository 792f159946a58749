import { tokenize, type Token } from '../../../sql-text.ts';
import { excerpt } from '../../values.ts';
import { MAX_NESTING, MAX_SQL_CHARACTERS } from '../limits.ts';
import { invalid, lacking, tooComplex } from '../problems.ts';
import type { Dialect, Query } from './tree.ts';

/** Words of DuckDB that start a form we lack. */
const LACKING = new Set(
  `ANTI ASOF AT COLLATE FETCH IGNORE LATERAL NATURAL PIVOT POSITIONAL SEMI TABLESAMPLE UNPIVOT WINDOW
  ANY SOME SAMPLE GROUPING PERCENT WITHIN << >> & | [ {`.split(/\s+/),
);
/** Words that cannot be a name without quotes. */
const RESERVED = new Set(
  `ALL AND AS ASC BETWEEN CASE CROSS DESC DISTINCT ELSE END EXCEPT FROM FULL GROUP HAVING ILIKE IN INNER
  INTERSECT INTO IS JOIN LEFT LIKE LIMIT NOT NULL OFFSET ON OR ORDER QUALIFY RIGHT SELECT THEN UNION
  USING WHEN WHERE WITH`.split(/\s+/),
);

/** A place in the tokens of a query or an expression. */
export class Cursor {
  readonly tokens: Token[];
  at = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    readonly dialect: Dialect,
    fields: readonly string[],
    /** Handed in, as queries and expressions each hold the other. */
    readonly readQuery: (cursor: Cursor) => Query,
  ) {
    if (text.length > MAX_SQL_CHARACTERS) throw tooComplex();

    const signed = fields.filter((field) => /[！-／：-＞、]/.test(field));

    this.tokens = tokenize(
      text,
      dialect === 'qgis',
      signed.sort((a, b) => b.length - a.length),
    );
  }

  get token(): Token | undefined {
    return this.tokens[this.at];
  }

  key(ahead = 0): string {
    return this.tokens[this.at + ahead]?.key ?? '';
  }

  /** Moves past the keys, if they come next. */
  take(...keys: string[]): boolean {
    const isNext = keys.every((key, ahead) => this.key(ahead) === key);
    if (isNext) this.at += keys.length;

    return isNext;
  }

  takeOne<Key extends string>(...keys: Key[]): Key | undefined {
    return keys.find((key) => this.take(key));
  }

  expect(key: string): void {
    if (!this.take(key)) throw this.unexpected(key);
  }

  next(): Token {
    const { token } = this;
    if (!token) throw this.unexpected();
    this.at++;

    return token;
  }

  isAtName(): boolean {
    return (
      this.token?.kind === 'name' || (this.token?.kind === 'word' && !RESERVED.has(this.key()))
    );
  }

  /** A name that follows something without AS. */
  isAtAlias(): boolean {
    return this.isAtName() && !LACKING.has(this.key());
  }

  isAtQuery(): boolean {
    return (
      /^(SELECT|WITH|FROM)$/.test(this.key()) || (this.key() === 'VALUES' && this.key(1) === '(')
    );
  }

  /** Where only a name can stand, a reserved word is one. */
  name(): string {
    if (!/^(word|name|string)$/.test(this.token?.kind ?? '')) throw this.unexpected();

    return this.next().value;
  }

  list<T>(read: () => T): T[] {
    const items = [read()];
    // DuckDB allows a comma after the last item.
    while (this.take(',') && this.token && !/^(FROM|\))$/.test(this.key())) items.push(read());

    return items;
  }

  enclosed<T>(read: () => T): T {
    this.expect('(');
    const inside = read();
    this.expect(')');

    return inside;
  }

  nested<T>(read: () => T): T {
    if (++this.depth > MAX_NESTING) throw tooComplex();
    const inside = read();
    this.depth--;

    return inside;
  }

  /** The text from a token up to here. */
  since(first: number): string {
    return this.text.slice(this.tokens[first]!.start, this.tokens[this.at - 1]!.end);
  }

  finish(): void {
    const hasEnded = this.key() === ';';
    while (this.key() === ';') this.at++;
    if (!this.token) return;
    if (!hasEnded) throw this.unexpected();

    throw invalid(
      'Only one statement can run. Remove what follows the semicolon.',
      '実行できる文は 1 つだけです。セミコロンより後ろを削除してください。',
    );
  }

  unexpected(wanted?: string): Error {
    const { token } = this;
    const en = wanted ? ` "${wanted}" is missing.` : '';
    const ja = wanted ? `「${wanted}」が必要です。` : '';
    if (!token) return invalid(`The SQL ends too early.${en}`, `SQL が途中で終わっています。${ja}`);
    if (LACKING.has(token.key)) return lacking(`"${this.text.slice(token.start)}"`);

    const rest = excerpt(this.text.slice(token.start));
    if (token.kind === 'unclosed') {
      return invalid(
        `A quote or comment is not closed: ${rest}`,
        `引用符またはコメントが閉じられていません：${rest}`,
      );
    }

    return invalid(
      `Syntax error at "${rest}".${en} Text goes in 'single quotes', and a column name with spaces or signs in "double quotes".`,
      `「${rest}」の位置に構文エラーがあります。${ja}文字列は '…'、空白や記号を含む列名は "…" で囲んでください。`,
    );
  }
}
