import { metersPerSecond } from '../../../../fly/course.ts';
import type { Move } from '../../../../fly/free-flight.ts';
import type { Player } from '../../../../fly/player.ts';
import type { RouteFlight } from '../../../../fly/route-flight.ts';
import { HEIGHTS, SPEEDS, within } from '../../../../project/fly-settings.ts';
import type { Send } from './sender.ts';

const MOVES = new Map<string, Move>([
  ['w', 'forward'],
  ['s', 'back'],
  ['a', 'left'],
  ['arrowleft', 'left'],
  ['d', 'right'],
  ['arrowright', 'right'],
  ['q', 'up'],
  ['e', 'down'],
  ['arrowup', 'raise'],
  ['arrowdown', 'lower'],
]);
const SPEED_STEP = 1.25;
const SPEED_KEYS = new Map([
  ['+', SPEED_STEP],
  ['=', SPEED_STEP],
  ['-', 1 / SPEED_STEP],
]);
/** What one press does on a route. */
const STEPS = { seconds: 1, degrees: 5, shareOfHeight: 0.1, meters: 2 };

function changeSpeed(player: Player, factor: number, send: Send) {
  send('setFlySettings', () => ({
    speed: within(+(player.speed * factor).toPrecision(2), SPEEDS),
  }));
}

function skipped({ distance, track, settings }: RouteFlight, sign: number) {
  const further = distance + sign * STEPS.seconds * metersPerSecond(settings.speed);

  return { progress: within(further / track.length, [0, 1]) };
}

function lifted({ route, settings: { height } }: RouteFlight, sign: number) {
  const baked = route.origin.agl ?? 0;
  const lift = Math.max(STEPS.meters, Math.round((baked + height) * STEPS.shareOfHeight));
  const lowest = route.isAbsolute && !baked ? HEIGHTS[0] : Math.min(-baked, height);

  return { height: within(height + sign * lift, [lowest, HEIGHTS[1]]) };
}

function stepOnRoute(player: Player, move: Move, send: Send) {
  const flight = player.onRoute!;
  const sign = ['forward', 'right', 'up', 'raise'].includes(move) ? 1 : -1;

  if (move === 'left' || move === 'right') player.lookAside(sign * STEPS.degrees);
  else if (move === 'forward' || move === 'back') send('seekFly', () => skipped(flight, sign));
  else if (move === 'up' || move === 'down') send('setFlySettings', () => lifted(flight, sign));
  else send('setFlySettings', () => ({ pitch: flight.settings.pitch + sign * STEPS.degrees }));
}

/** False for a key that is not the flight's. Once a route has lost the camera, the map's own keys are back. */
function press({ key, repeat }: KeyboardEvent, player: Player, send: Send): boolean {
  const move = MOVES.get(key.toLowerCase());
  const factor = SPEED_KEYS.get(key);

  if (key === ' ' && player.onRoute) {
    if (!repeat) send(player.status === 'playing' ? 'pauseFly' : 'resumeFly');
  } else if (player.onRoute && player.status === 'away') return false;
  else if (factor) changeSpeed(player, factor, send);
  else if (!move) return false;
  else if (player.free) player.hold(move, true);
  else stepOnRoute(player, move, send);

  return true;
}

/** A control of the player keeps the keys that work it. */
function isSpareInBar({ target, key }: KeyboardEvent): boolean {
  if (!(target as Element).closest('.flight') || target instanceof HTMLSelectElement) return false;

  return target instanceof HTMLInputElement ? !key.startsWith('Arrow') : key !== ' ';
}

/** Takes the fly keys and the wheel before the globe does, while that or the player has the focus. */
export function listenToKeys(root: ShadowRoot, player: Player, send: Send, signal: AbortSignal) {
  const stage = root.querySelector<HTMLElement>('.stage')!;
  const options = { signal, capture: true, passive: false };
  const pressed = new Set<string>();
  const isPlain = ({ ctrlKey, metaKey, altKey }: KeyboardEvent | WheelEvent) =>
    !!player.flight && !(ctrlKey || metaKey || altKey);
  const isForMap = (event: KeyboardEvent | WheelEvent) =>
    isPlain(event) &&
    event.target instanceof HTMLCanvasElement &&
    event.target === root.activeElement;
  const take = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    // A popup is closed first.
    const leaves =
      event.key === 'Escape' &&
      ((event.target as Element).closest('.flight') ??
        (isForMap(event) && !root.querySelector('[part="popup"]')));
    const isHeard = isForMap(event) || (isPlain(event) && isSpareInBar(event));

    if (isHeard) pressed.add(event.key.toLowerCase());
    if (leaves) send('stopFly');
    if (leaves || (isHeard && press(event, player, send))) take(event);
  };
  const release = (key: string) => {
    const move = MOVES.get(key);

    if (pressed.delete(key) && move) player.hold(move, false);
  };
  const onKeyUp = ({ key }: KeyboardEvent) => release(key.toLowerCase());
  const onWheel = (event: WheelEvent) => {
    if (!isForMap(event) || !(player.free ?? player.status === 'playing')) return;

    changeSpeed(player, SPEED_STEP ** -Math.sign(event.deltaY), send);
    take(event);
  };
  // A key that is let go elsewhere is never heard of.
  const onBlur = () => pressed.forEach(release);

  stage.addEventListener('keydown', onKeyDown, options);
  stage.addEventListener('keyup', onKeyUp, options);
  stage.addEventListener('wheel', onWheel, options);
  stage.addEventListener('blur', onBlur, options);
}
