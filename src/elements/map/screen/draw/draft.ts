import type { Position } from '../../../../data/contract.ts';
import { isSingle } from '../../../../draw/checked.ts';
import { FEWEST_POINTS, MAX_POINTS, type Kind } from '../../../../draw/drawing.ts';
import type { Drawings } from '../../../../draw/drawings.ts';
import type { Drag, Pointed } from '../../../../layers/view.ts';
import { PickedPoints } from '../picked-points.ts';
import type { Ui } from '../ui.ts';
import { readDraft, writeDraft } from './kept-draft.ts';
import type { Steps } from './steps.ts';

/** A new drawing. It waits through other panels and other kinds, until it is finished or cancelled. */
export class Draft {
  /** What the line was last being drawn as. */
  kind: Kind;
  /** A text's place and what it says. */
  spot: readonly Position[] = [];
  words = '';
  private picked: PickedPoints;
  private isSaving = false;
  private beforeDrag?: PickedPoints;

  constructor(
    private readonly drawings: Drawings,
    private readonly steps: Steps,
    private readonly editsKey: string,
  ) {
    const kept = readDraft(editsKey);

    this.kind = kept?.kind ?? 'line';
    this.picked = new PickedPoints(kept?.points);
  }

  private get line(): PickedPoints {
    return this.picked;
  }

  private set line(line: PickedPoints) {
    this.picked = line;
    writeDraft(this.editsKey, this.kind, line.points);
  }

  get points(): readonly Position[] {
    return isSingle(this.drawings.mode ?? this.kind) ? this.spot : this.line.points;
  }

  get canFinish(): boolean {
    const { mode } = this.drawings;

    return (
      !!mode &&
      this.points.length >= FEWEST_POINTS[mode] &&
      (mode !== 'text' || !!this.words.trim())
    );
  }

  /** The last point again finishes it, as a double click does; so does the first, as a loop. */
  pointed(ui: Ui, mode: Kind, place: Position & Pick<Pointed, 'metersPerPixel'>): void {
    if (this.isSaving) return;
    if (isSingle(mode)) {
      this.spot = [{ latitude: place.latitude, longitude: place.longitude }];
      if (this.canFinish) void this.finish(ui);
      else ui.focus('draw-words');

      return;
    }

    const next = this.line.with(place);

    this.kind = mode;
    if (next.isClosed) void this.finish(ui, [...next.points, next.points[0]!]);
    else if (next === this.line) void this.finish(ui);
    else if (next.points.length < MAX_POINTS) this.line = next;
  }

  dragged(ui: Ui, mode: Kind, drag: Drag): void {
    const { points } = this.line;
    const before = this.beforeDrag ?? this.line;

    this.beforeDrag = drag.stage === 'move' ? before : undefined;
    // A key may have taken the point from under the hand.
    if (!points[drag.index]) return;

    if (drag.stage === 'move') this.line = new PickedPoints(points.with(drag.index, drag.to));
    if (drag.stage === 'cancel') this.line = before;
    if (drag.stage === 'click')
      this.pointed(ui, mode, { ...points[drag.index]!, metersPerPixel: 0 });
  }

  takeBack(): void {
    if (this.points === this.spot) this.spot = [];
    else this.line = this.line.withoutLast();
  }

  async finish(ui: Ui, points = this.points): Promise<void> {
    const { drawings } = this;
    const kind = drawings.mode;
    if (!kind || !this.canFinish || this.isSaving) return;

    this.isSaving = true;
    const name = kind === 'text' ? this.words : undefined;
    const result = await this.steps.run(ui, 'addDrawing', { kind, points, name });
    this.isSaving = false;
    if (!result.ok) return;

    this.clear(kind);
    if (drawings.mode === kind) {
      drawings.mode = undefined;
      drawings.selected = (result.drawing as { id: string }).id;
    }
    ui.refresh();
  }

  /** Undo brings a line back. */
  cancel(): void {
    const { drawings, line } = this;
    const kind = drawings.mode ?? this.kind;

    if (!isSingle(kind) && line.points.length > 0) {
      this.steps.add(() => {
        drawings.mode = kind;
        this.cancel();
        drawings.mode = this.kind = kind;
        this.line = line;
      });
    }
    this.clear(kind);
    drawings.mode = undefined;
  }

  private clear(kind: Kind) {
    if (isSingle(kind)) [this.spot, this.words] = [[], ''];
    else this.line = new PickedPoints();
  }
}
