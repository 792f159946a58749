/** Clicks and keys on the globe. Cesium's own controller handles drags, pinches and the wheel. */
import type { Position } from '../data/contract.ts';
import { centerOf, lookingAt, STRAIGHT_DOWN, zoomedHeight, type Pose } from '../project/camera.ts';
import type { GlobeCamera } from './globe-camera.ts';

const CLICK_SLOP = 6;
const PAN_PIXELS = 80;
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
  /** A hand is on the map. */
  grabbed(): void;
  hovered(x: number, y: number): void;
  picked(x: number, y: number): void;
}

function poseAfter(event: KeyboardEvent, camera: GlobeCamera, canTilt: boolean): Pose | undefined {
  const { clientWidth, clientHeight } = event.target as HTMLElement;
  const { pose } = camera;
  const zoom = ZOOMS.get(event.key);
  if (zoom) return lookingAt(centerOf(pose), { ...pose, height: zoomedHeight(pose.height, zoom) });

  const arrow = ARROWS.get(event.key as 'ArrowUp');
  if (!arrow) return undefined;

  const [right, down] = arrow;
  if (event.shiftKey) {
    const tilted = Math.min(SHALLOWEST_PITCH, pose.pitch - down * TILT_DEGREES);
    const pitch = canTilt ? tilted : STRAIGHT_DOWN;

    return lookingAt(centerOf(pose), {
      ...pose,
      pitch,
      heading: pose.heading + right * TURN_DEGREES,
    });
  }

  const target = camera.groundAt(
    clientWidth / 2 + right * PAN_PIXELS,
    clientHeight / 2 + down * PAN_PIXELS,
  );

  return target ? lookingAt(target, pose) : pose;
}

/** Flies in, and brings a place to the middle. */
export function zoomTo(camera: GlobeCamera, target: Position, factor: number): void {
  const { pose } = camera;

  void camera.flyTo(lookingAt(target, { ...pose, height: zoomedHeight(pose.height, factor) }));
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
  let press: PointerEvent | undefined;

  on('pointerdown', (event) => {
    press = event.isPrimary && event.button === 0 ? event : undefined;
    client.grabbed();
    // Cesium cancels the event, and with it the focus that a click would give.
    canvas.focus({ preventScroll: true, focusVisible: false });
  });
  on('pointermove', (event) => {
    if (press && Math.hypot(event.x - press.x, event.y - press.y) > CLICK_SLOP) press = undefined;
    if (event.buttons === 0) client.hovered(event.offsetX, event.offsetY);
  });
  on('pointerup', (event) => {
    if (press?.pointerId === event.pointerId) client.picked(event.offsetX, event.offsetY);
    press = undefined;
  });
  on('dblclick', (event) => {
    const target = camera.groundAt(event.offsetX, event.offsetY);

    if (target) zoomTo(camera, target, DOUBLE_CLICK_ZOOM);
  });
  on('wheel', () => client.grabbed());
  on('contextmenu', (event) => event.preventDefault());

  on('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;

    const pose = poseAfter(event, camera, client.canTilt());
    if (pose) void camera.flyTo(pose, 0);
    else if (event.key === 'Enter') client.picked(canvas.clientWidth / 2, canvas.clientHeight / 2);
    else return;

    event.preventDefault();
  });
}
