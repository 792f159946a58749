/** An editor gives every line break as a line feed. */
const withLineFeeds = (text: string) => text.replace(/\r\n?/g, '\n');

interface Edit {
  text: string;
  /** The project's text when the edit began. */
  base: string;
}

export interface KeptEdits {
  edit?: Edit;
  discarded?: Edit;
}

/** Edits to a project's text that have not been applied. With none, it follows the project. */
export class Draft {
  private edit?: Edit;
  private discarded?: Edit;
  /** The site may supersede parts of it, so it can be brought back whole. */
  private lastApplied?: Edit;
  private project = '';
  private lineEnd = '\n';

  follow(projectText: string): void {
    this.project = withLineFeeds(projectText);
    this.lineEnd = projectText.includes('\r\n') ? '\r\n' : '\n';
    if (this.edit?.text === this.project) this.edit = undefined;
  }

  get text(): string {
    return this.edit?.text ?? this.project;
  }

  /** With the line ends of the project's own file. */
  get fileText(): string {
    return this.text.replaceAll('\n', this.lineEnd);
  }

  get isEdited(): boolean {
    return !!this.edit;
  }

  /** Something else has changed the project since the edits began. */
  get isOvertaken(): boolean {
    return !!this.edit && this.edit.base !== this.project;
  }

  get canRestore(): boolean {
    return !!this.discarded && this.discarded.text !== this.text;
  }

  get kept(): KeptEdits {
    return { edit: this.edit, discarded: this.lastApplied ?? this.discarded };
  }

  /** Takes up the edits of an earlier visit. */
  resume({ edit, discarded }: KeptEdits): void {
    this.edit = edit;
    this.discarded = discarded;
  }

  type(text: string): void {
    this.edit = text === this.project ? undefined : { base: this.project, ...this.edit, text };
  }

  /** Puts a file's text, or else the project's, in place of the edits, which can be restored. */
  replace(text = this.project): void {
    if (this.edit) [this.discarded, this.lastApplied] = [this.edit, undefined];
    this.edit = undefined;
    this.type(withLineFeeds(text));
  }

  /** Edits made since then are discarded in their turn, so that none is ever lost. */
  restore(): void {
    [this.edit, this.discarded] = [this.discarded, this.edit];
  }

  /** `text` is now the project. What was typed while it was being applied stays. */
  applied(text: string): void {
    this.lastApplied = { text, base: this.edit?.base ?? this.project };
    if (this.edit) this.edit = this.edit.text === text ? undefined : { ...this.edit, base: text };
  }
}
