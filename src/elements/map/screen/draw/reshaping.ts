import type { Position } from '../../../../data/contract.ts';
import { FEWEST_POINTS, type Drawing } from '../../../../draw/drawing.ts';
import { chord } from '../../../../ellipsoid.ts';
import type { Drag, Pointed } from '../../../../layers/view.ts';
import type { Ui } from '../ui.ts';
import type { Steps } from './steps.ts';

/** In pixels: how near the crosshair comes to a point to choose it. One arrow key moves it by 16. */
const REACH = 12;

/** The selected drawing's points, one of which is the current one. */
export class Reshaping {
  /** What the next place that is pointed at will do. */
  awaited?: 'move' | 'insert';
  private chosen = 0;
  /** Shown while it is being dragged or saved. */
  private unsaved?: readonly Position[];
  private beforeDrag?: readonly Position[];

  constructor(
    /** As it is stored now. */
    public drawing: Drawing,
    private readonly steps: Steps,
  ) {}

  get points(): readonly Position[] {
    return this.unsaved ?? this.drawing.points;
  }

  get index(): number {
    return Math.min(this.chosen, this.points.length - 1);
  }

  get canDelete(): boolean {
    return this.points.length > FEWEST_POINTS[this.drawing.kind];
  }

  step(by: number): void {
    this.chosen = (this.index + by + this.points.length) % this.points.length;
  }

  /** Whether the place was for this drawing. */
  pointed(ui: Ui, place: Pointed): boolean {
    const { awaited, points } = this;
    const gaps = points.map((point) => chord(point, place));
    const least = Math.min(...gaps);

    if (awaited) this.put(ui, place);
    else if (least <= REACH * place.metersPerPixel) this.chosen = gaps.indexOf(least);
    else return false;

    return true;
  }

  /** `middle` is where the handle is, if it is on a leg. */
  dragged(ui: Ui, drag: Drag, middle?: Position): void {
    const before = this.beforeDrag ?? this.points;
    const place = drag.index + Number(drag.isMiddle);
    const having = (point: Position) => before.toSpliced(place, Number(!drag.isMiddle), point);

    this.beforeDrag = drag.stage === 'move' ? before : undefined;
    if (drag.stage === 'click' && this.awaited) return this.put(ui, middle ?? before[place]!);

    this.awaited = undefined;
    this.chosen = place;
    if (drag.stage === 'move') this.unsaved = having(drag.to);
    else if (drag.stage === 'cancel') this.unsaved = undefined;
    else if (drag.stage === 'drop') void this.save(ui, this.points);
    else if (middle) void this.save(ui, having(middle));
  }

  deletePoint(ui: Ui): void {
    if (this.canDelete) void this.save(ui, this.points.toSpliced(this.index, 1));
  }

  remove(ui: Ui) {
    return this.steps.run(ui, 'removeDrawing', { drawing: this.drawing.id });
  }

  change(ui: Ui, edits: object) {
    return this.steps.run(ui, 'editDrawing', { drawing: this.drawing.id, ...edits });
  }

  private put(ui: Ui, { latitude, longitude }: Position) {
    const isNew = this.awaited === 'insert';

    this.awaited = undefined;
    this.chosen = this.index + Number(isNew);
    void this.save(ui, this.points.toSpliced(this.chosen, Number(!isNew), { latitude, longitude }));
  }

  private async save(ui: Ui, points: readonly Position[]) {
    this.unsaved = points;
    await this.change(ui, { points });
    if (this.unsaved === points) this.unsaved = undefined;
    ui.refresh();
  }
}
