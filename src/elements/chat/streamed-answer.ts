import type { Recorder } from './recorder.ts';

/** Writes a step's text at most once a frame: every write parses all of its Markdown again. */
export class StreamedAnswer {
  private unwritten?: string;
  private frame = 0;
  /** Whether the recorder's last block is this text. */
  private isWritten = false;

  constructor(private readonly recorder: Recorder) {}

  update(markdown: string): void {
    if (this.unwritten === undefined) this.frame = requestAnimationFrame(() => this.write());
    this.unwritten = markdown;
  }

  /** Writes what is left without waiting for a frame. Later text starts a new block. */
  close(): void {
    cancelAnimationFrame(this.frame);
    this.write();
    this.isWritten = false;
  }

  private write() {
    const markdown = this.unwritten;
    if (markdown === undefined) return;

    const block = markdown.trim() ? ({ type: 'answer', markdown } as const) : undefined;
    if (this.isWritten) this.recorder.replaceLast(block);
    else if (block) this.recorder.add(block);

    this.isWritten = Boolean(block);
    this.unwritten = undefined;
  }
}
