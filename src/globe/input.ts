/** Clicks and keys on the globe. Cesium's own controller handles drags, pinches and the wheel. */
import { STRAIGHT_DOWN } from '../project/camera.ts';
import type { Move } from '../project/shots.ts';
import type { GlobeCamera } from './globe-camera.ts';

const CLICK_SLOP = 6;
const LONG_PRESS_MS = 550;
const RIGHT_BUTTON = 2;
const PAN_PIXELS = 80;
/** The crosshair has to be brought onto a place. */
const PICKING_PAN_PIXELS = 16;
const TURN_DEGREES = 15;
const TILT_DEGREES = 10;
const SHALLOWEST_PITCH = -10;
const KEY_ZOOM = 1.6;
const DOUBLE_CLICK_ZOOM = 2;

const ARROWS = new Map([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]],
] as const);
const ZOOMS = new Map([
  ['+', KEY_ZOOM],
  ['=', KEY_ZOOM],
  ['-', 1 / KEY_ZOOM],
]);

export interface InputClient {
  canTilt(): boolean;
  /** A click is to name a place, and not a feature. */
  isPicking(): boolean;
  /** A hand is on the map. */
  grabbed(): void;
  isOverPin(x: number, y: number): boolean;
  picked(x: number, y: number): void;
  pointed(x: number, y: number): void;
}

function moveFor(event: KeyboardEvent, camera: GlobeCamera, client: InputClient): Move | undefined {
  const { clientWidth, clientHeight } = event.target as HTMLElement;
  const { pose } = camera;
  const zoom = ZOOMS.get(event.key);
  if (zoom) return { zoom };

  const arrow = ARROWS.get(event.key as 'ArrowUp');
  if (!arrow) return undefined;

  const [right, down] = arrow;
  if (event.shiftKey) {
    const tilted = Math.min(SHALLOWEST_PITCH, pose.pitch - down * TILT_DEGREES);
    const pitch = client.canTilt() ? tilted : STRAIGHT_DOWN;

    return { pitch, heading: pose.heading + right * TURN_DEGREES };
  }

  const step = client.isPicking() ? PICKING_PAN_PIXELS : PAN_PIXELS;
  const to = camera.groundAt(clientWidth / 2 + right * step, clientHeight / 2 + down * step);

  return to ? { to } : { zoom: 1 };
}

export function listen(
  canvas: HTMLCanvasElement,
  camera: GlobeCamera,
  client: InputClient,
  signal: AbortSignal,
) {
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ) => canvas.addEventListener(type, listener, { signal });
  const click = (x: number, y: number) =>
    client.isPicking() ? client.pointed(x, y) : client.picked(x, y);
  let press: PointerEvent | undefined;

  // iOS has no event for a long press.
  const hold = (held: PointerEvent, x: number, y: number) => {
    if (press !== held || signal.aborted) return;

    press = undefined;
    client.pointed(x, y);
  };

  on('pointerdown', (event) => {
    press = event.isPrimary && [0, RIGHT_BUTTON].includes(event.button) ? event : undefined;
    if (event.pointerType !== 'mouse')
      setTimeout(hold, LONG_PRESS_MS, event, event.offsetX, event.offsetY);
    client.grabbed();
    // Cesium cancels the event, and with it the focus that a click would give.
    canvas.focus({ preventScroll: true, focusVisible: false });
  });
  on('pointermove', (event) => {
    if (press && Math.hypot(event.x - press.x, event.y - press.y) > CLICK_SLOP) press = undefined;
    if (event.buttons !== 0) return;

    const overPin = client.isOverPin(event.offsetX, event.offsetY) ? 'pointer' : '';
    canvas.style.cursor = client.isPicking() ? 'crosshair' : overPin;
  });
  on('pointerup', (event) => {
    if (press?.pointerId === event.pointerId) {
      if (press.button === RIGHT_BUTTON) client.pointed(event.offsetX, event.offsetY);
      else click(event.offsetX, event.offsetY);
    }
    press = undefined;
  });
  on('pointercancel', () => (press = undefined));
  on('dblclick', (event) => {
    const to = camera.groundAt(event.offsetX, event.offsetY);

    if (to && !client.isPicking()) camera.move({ to, zoom: DOUBLE_CLICK_ZOOM });
  });
  on('wheel', () => client.grabbed());
  on('contextmenu', (event) => event.preventDefault());

  on('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;

    const move = moveFor(event, camera, client);
    const center = [canvas.clientWidth / 2, canvas.clientHeight / 2] as const;

    if (move) camera.move(move, 0);
    else if (event.key === 'Enter' && event.shiftKey) client.pointed(...center);
    else if (event.key === 'Enter') click(...center);
    else return;

    event.preventDefault();
  });
}
