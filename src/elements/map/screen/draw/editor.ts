import type { Position } from '../../../../data/contract.ts';
import { isSingle } from '../../../../draw/checked.ts';
import type { Drawings } from '../../../../draw/drawings.ts';
import { wrapLongitude } from '../../../../ellipsoid.ts';
import type { Drag, Pointed, Sketch } from '../../../../layers/view.ts';
import type { Pen } from '../more-panels.ts';
import { sketchOf } from '../probe/sketch.ts';
import type { Ui } from '../ui.ts';
import { Draft } from './draft.ts';
import { drawingAt } from './hit.ts';
import { Reshaping } from './reshaping.ts';
import { Steps } from './steps.ts';

function middlesOf(points: readonly Position[], isClosed: boolean): Position[] {
  return points.slice(0, isClosed ? undefined : -1).map((from, at) => {
    const to = points[(at + 1) % points.length]!;

    return {
      latitude: (from.latitude + to.latitude) / 2,
      longitude: wrapLongitude(from.longitude + wrapLongitude(to.longitude - from.longitude) / 2),
    };
  });
}

/** Gives the map's clicks, drags and keys to the new drawing, or else to the selected one. */
export class Editor implements Pen {
  readonly steps = new Steps();
  readonly draft: Draft;
  private reshaped?: Reshaping;
  private drawn?: { of: unknown[]; sketch?: Sketch };

  constructor(
    readonly drawings: Drawings,
    editsKey: string,
  ) {
    this.draft = new Draft(drawings, this.steps, editsKey);
  }

  /** Undefined too when the drawing has been deleted, here or in another tab. */
  get reshaping(): Reshaping | undefined {
    const { mode, selected, all } = this.drawings;
    const drawing = mode ? undefined : all.find(({ id }) => id === selected);

    if (drawing && drawing.id === this.reshaped?.drawing.id) this.reshaped.drawing = drawing;
    else this.reshaped = drawing && new Reshaping(drawing, this.steps);

    return this.reshaped;
  }

  sketch(ui: Ui): Sketch | undefined {
    const { reshaping, draft } = this;
    const { mode } = this.drawings;
    const { points } = reshaping ?? draft;
    const kind = reshaping?.drawing.kind ?? mode ?? draft.kind;
    const of = [points, kind, mode, reshaping?.index, reshaping?.drawing.color];
    if (this.drawn?.of.every((part, at) => part === of[at])) return this.drawn.sketch;

    const isClosed = kind === 'polygon' && points.length > 2;
    const goesOn = !!mode && !isSingle(mode);
    const handles = reshaping
      ? {
          canDrag: ui.can('editDrawing'),
          color: reshaping.drawing.color,
          // A ring would cover a text.
          ringed: kind === 'text' ? -1 : reshaping.index,
          middles: middlesOf(points, isClosed),
        }
      : { canDrag: goesOn, goesOn };
    const sketch = points.length > 0 ? { ...sketchOf(points, isClosed), ...handles } : undefined;

    this.drawn = { of, sketch };

    return sketch;
  }

  pointed(ui: Ui, place: Pointed): void {
    const { drawings } = this;

    if (drawings.mode) this.draft.pointed(ui, drawings.mode, place);
    else if (!this.reshaping?.pointed(ui, place)) void this.selectAt(ui, place);
    ui.refresh();
  }

  dragged(ui: Ui, drag: Drag): void {
    const { mode } = this.drawings;
    const middle = drag.isMiddle ? this.sketch(ui)?.middles?.[drag.index] : undefined;

    if (mode) this.draft.dragged(ui, mode, drag);
    else this.reshaping?.dragged(ui, drag, middle);
    ui.refresh();
  }

  pressed(ui: Ui, event: KeyboardEvent): boolean {
    const action = this.actionFor(ui, event);

    if (action) {
      event.preventDefault();
      action();
      ui.refresh();
    }

    return !!action;
  }

  private actionFor(ui: Ui, event: KeyboardEvent): (() => unknown) | undefined {
    const { drawings, draft, reshaping, steps } = this;
    const target = event.target as Element;
    const isOnMap = target instanceof HTMLCanvasElement;
    const isTyping = target.matches('.entry');
    const isUndo = event.key === 'z' && (event.ctrlKey || event.metaKey) && !isTyping;
    const isDelete = isOnMap && ['Backspace', 'Delete'].includes(event.key);
    if (!isOnMap && !target.closest('.sheet')) return undefined;

    if (event.key === 'Escape') {
      if (drawings.mode) return () => draft.cancel();
      if (reshaping?.awaited) return () => (reshaping.awaited = undefined);

      return reshaping && (() => (drawings.selected = undefined));
    }
    if (drawings.mode && draft.points.length > 0 && (isDelete || isUndo))
      return () => draft.takeBack();
    if (isDelete && reshaping)
      return () => (reshaping.points.length > 1 ? reshaping.deletePoint(ui) : reshaping.remove(ui));

    return isUndo ? () => steps.undo(ui) : undefined;
  }

  private async selectAt(ui: Ui, place: Pointed) {
    this.drawings.selected = (await drawingAt(ui.session, place))?.id;
    ui.refresh();
  }
}
