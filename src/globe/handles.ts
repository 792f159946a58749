import type { Handle, ViewListener } from '../layers/view.ts';
import type { GlobeCamera } from './globe-camera.ts';
import type { SketchOverlay } from './sketch-overlay.ts';

/** In pixels: how far from a handle a press may land, and how far it moves before it drags. */
const REACH = { mouse: 10, finger: 22 };
const SLOP = 4;

interface Grip {
  handle: Handle;
  press: PointerEvent;
  /** From the pointer to the handle, so that it does not jump under a finger. */
  offset: { x: number; y: number };
  hasMoved?: boolean;
}

/** Drags on a sketch's points. Such a press is kept from the camera and from the globe's clicks. */
export function listenToHandles(
  canvas: HTMLCanvasElement,
  overlay: SketchOverlay,
  camera: GlobeCamera,
  listener: ViewListener,
  signal: AbortSignal,
): void {
  let grip: Grip | undefined;

  const handleAt = ({ offsetX, offsetY, pointerType }: PointerEvent) =>
    overlay.handleAt(offsetX, offsetY, pointerType === 'mouse' ? REACH.mouse : REACH.finger);
  const on = (type: `pointer${'down' | 'move' | 'up' | 'cancel'}`, step: typeof press) =>
    canvas.addEventListener(type, step, { capture: true, signal });

  function press(event: PointerEvent) {
    const found = !grip && event.isPrimary && event.button === 0 && handleAt(event);

    if (found) {
      const offset = { x: found.x - event.offsetX, y: found.y - event.offsetY };

      grip = { handle: found.handle, press: event, offset };
      canvas.setPointerCapture(event.pointerId);
      canvas.focus({ preventScroll: true, focusVisible: false });
      event.preventDefault();
    }
    if (grip) event.stopImmediatePropagation();
  }

  function hover(event: PointerEvent) {
    const isFree = event.buttons === 0 && event.pointerType === 'mouse';

    overlay.lead(isFree ? { x: event.offsetX, y: event.offsetY } : undefined);
    canvas.toggleAttribute('data-handle', isFree && !!handleAt(event));
  }

  function move(event: PointerEvent) {
    if (!grip) return hover(event);

    const { handle, press, offset } = grip;

    event.stopImmediatePropagation();
    if (event.pointerId !== press.pointerId) return;

    grip.hasMoved ||= Math.hypot(event.x - press.x, event.y - press.y) > SLOP;
    const to = grip.hasMoved && camera.groundAt(event.offsetX + offset.x, event.offsetY + offset.y);
    if (to) listener.dragged({ ...handle, stage: 'move', to });
  }

  function release(event: PointerEvent) {
    if (event.pointerId !== grip?.press.pointerId) return;

    const stage = event.type === 'pointercancel' ? 'cancel' : grip.hasMoved ? 'drop' : 'click';

    listener.dragged({ ...grip.handle, stage });
    grip = undefined;
  }

  on('pointerdown', press);
  on('pointermove', move);
  on('pointerup', release);
  on('pointercancel', release);
  canvas.addEventListener('pointerleave', () => overlay.lead(), { signal });
}
