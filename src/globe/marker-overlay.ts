import type { Marker, Position } from '../data/contract.ts';
import { Cartesian3, type Scene } from './cesium.ts';
import { MarkerSprites, radiusOf, type Pin } from './marker-sprites.ts';
import { Occupancy, type Box } from './occupancy.ts';

const FONT_FAMILY = "system-ui, 'Hiragino Sans', 'Noto Sans JP', 'Noto Sans CJK JP', sans-serif";
const FONT_SIZE = 13;
const INK = { pin: '#1b2430', area: '#55616f', ring: '#0b5cad' };
const MAX_LABEL_CHARACTERS = 24;
const MAX_LABELS = 120;
/** Room kept around a label, so that a crowded view shows few. */
const LABEL_MARGIN = 6;
const CROWDED_PIN_SIZE = 13;
const RING_RADIUS = 19;
const OFFSCREEN_MARGIN = 40;
/** How far from a pin's edge a finger may land. */
const HIT_SLACK = 8;

interface Anchored {
  marker: Marker;
  position: Cartesian3;
  text: string;
  width?: number;
}

interface Placed {
  anchored: Anchored;
  x: number;
  y: number;
  pin?: Pin;
}

const toCartesian = ({ longitude, latitude }: Position) =>
  Cartesian3.fromDegrees(longitude, latitude);
const around = (x: number, y: number, across: number, down = across): Box => [
  x - across,
  y - down,
  x + across,
  y + down,
];

function shorten(label: string): string {
  const characters = [...label.replace(/\s+/g, ' ')];

  return characters.length > MAX_LABEL_CHARACTERS
    ? `${characters.slice(0, MAX_LABEL_CHARACTERS - 1).join('')}…`
    : characters.join('');
}

/**
 * Pins, labels and the ring, on a 2D canvas over the globe, so that text is upright and sharp.
 * A pin that would cover another shrinks to a dot; only labels are ever left out.
 */
export class MarkerOverlay {
  readonly canvas = document.createElement('canvas');
  readonly sprites: MarkerSprites;
  private readonly context = this.canvas.getContext('2d')!;
  private anchored: Anchored[] = [];
  private placed: Placed[] = [];
  private spot?: Cartesian3;

  constructor(
    private readonly scene: Scene,
    iconLoaded: () => void,
  ) {
    this.sprites = new MarkerSprites(iconLoaded);
  }

  setMarkers(markers: readonly Marker[]): void {
    this.anchored = markers.map((marker) => ({
      marker,
      position: toCartesian(marker),
      text: shorten(marker.label),
    }));
  }

  setSpot(spot?: Position): void {
    this.spot = spot && toCartesian(spot);
  }

  /** The pin nearest to a point of the canvas, if one is within reach. */
  pinAt(x: number, y: number): Marker | undefined {
    const gapTo = (placed: Placed) => Math.hypot(placed.x - x, placed.y - y);
    const near = this.placed.filter(
      (one) => one.pin && gapTo(one) <= radiusOf(one.pin) + HIT_SLACK,
    );

    return near.sort((a, b) => gapTo(a) - gapTo(b))[0]?.anchored.marker;
  }

  draw(): void {
    const { canvas, context, scene } = this;
    const { width, height, clientWidth, clientHeight } = scene.canvas;
    const isEmpty = this.anchored.length === 0 && !this.spot;

    // An empty canvas over the globe would still be blended into every frame.
    canvas.hidden = isEmpty;
    this.placed = [];
    if (isEmpty || !clientWidth) return;

    const ratio = width / clientWidth;
    const taken = new Occupancy(clientWidth, clientHeight);
    const spot = this.spot && this.project(this.spot);

    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.clearRect(0, 0, clientWidth, clientHeight);

    this.place(taken);
    if (spot) this.drawRing(spot.x, spot.y, taken);
    this.drawPins(ratio);
    this.drawLabels(taken);
  }

  private project(position: Cartesian3) {
    const { camera, canvas } = this.scene;
    const facesCamera =
      Cartesian3.dot(position, camera.positionWC) > Cartesian3.magnitudeSquared(position);
    const point = facesCamera ? this.scene.cartesianToCanvasCoordinates(position) : undefined;
    const isWithin = (value: number, size: number) =>
      value > -OFFSCREEN_MARGIN && value < size + OFFSCREEN_MARGIN;

    return point && isWithin(point.x, canvas.clientWidth) && isWithin(point.y, canvas.clientHeight)
      ? point
      : undefined;
  }

  private isAtSpot({ position }: Anchored): boolean {
    return !!this.spot && Cartesian3.distance(position, this.spot) < 1;
  }

  private place(taken: Occupancy) {
    const ringed = this.anchored.filter((one) => this.isAtSpot(one));

    for (const anchored of new Set([...ringed, ...this.anchored])) {
      const point = this.project(anchored.position);
      if (!point) continue;

      let { pin } = anchored.marker;
      if (pin && !taken.isFree(around(point.x, point.y, radiusOf(pin)))) {
        pin = { ...pin, size: Math.min(pin.size, CROWDED_PIN_SIZE), symbol: undefined };
      }
      if (pin) taken.take(around(point.x, point.y, radiusOf(pin)));
      this.placed.push({ anchored, x: point.x, y: point.y, pin });
    }
  }

  private drawRing(x: number, y: number, taken: Occupancy) {
    const { context } = this;

    context.beginPath();
    context.arc(x, y, RING_RADIUS, 0, 2 * Math.PI);
    for (const [color, width] of [
      ['#fff', 7],
      [INK.ring, 3],
    ] as const) {
      context.strokeStyle = color;
      context.lineWidth = width;
      context.stroke();
    }
    taken.take(around(x, y, RING_RADIUS));
  }

  private drawPins(ratio: number) {
    const { context } = this;

    for (const { x, y, pin } of this.placed.toReversed()) {
      if (!pin) continue;

      const sprite = this.sprites.get(pin, ratio);
      const side = sprite.width / ratio;

      context.globalAlpha = pin.opacity;
      context.drawImage(sprite, x - side / 2, y - side / 2, side, side);
    }
    context.globalAlpha = 1;
  }

  private drawLabels(taken: Occupancy) {
    const { context } = this;
    const { clientWidth } = this.scene.canvas;
    let count = 0;

    context.font = `600 ${FONT_SIZE}px ${FONT_FAMILY}`;
    Object.assign(context, { textAlign: 'center', textBaseline: 'middle', lineJoin: 'round' });
    Object.assign(context, { strokeStyle: 'rgb(255 255 255 / 0.92)', lineWidth: 3.5 });

    for (const { anchored, x, y, pin } of this.placed) {
      if (count === MAX_LABELS) return;
      if (!anchored.text || pin !== anchored.marker.pin) continue;

      const across = (anchored.width ??= context.measureText(anchored.text).width) / 2;
      const down = FONT_SIZE / 2 + 1;
      const reach = this.isAtSpot(anchored) ? RING_RADIUS + 6 : pin ? radiusOf(pin) + 4 : 0;
      const sides: [number, number][] = pin
        ? [
            [x + reach + across, y],
            [x - reach - across, y],
            [x, y + reach + down],
          ]
        : [[x, y]];
      const at = sides.find(
        ([cx, cy]) =>
          cx > across && cx < clientWidth - across && taken.isFree(around(cx, cy, across, down)),
      );
      if (!at) continue;

      context.fillStyle = pin ? INK.pin : INK.area;
      context.strokeText(anchored.text, ...at);
      context.fillText(anchored.text, ...at);
      taken.take(around(...at, across + LABEL_MARGIN, down + LABEL_MARGIN));
      count++;
    }
  }
}
