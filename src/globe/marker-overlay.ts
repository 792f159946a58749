import type { Marker, Position } from '../data/contract.ts';
import type { Glyph } from '../glyph.ts';
import type { Picture } from '../layers/view.ts';
import { SMALL_STATUS_GLYPHS, STATUS_GLYPHS } from '../status-glyphs.ts';
import { Footing, type Foot } from './marker-footing.ts';
import { drawCount, drawLabels, type Labelled } from './marker-labels.ts';
import { MarkerSprites, radiusOf, type Pin } from './marker-sprites.ts';
import { around, Occupancy } from './occupancy.ts';
import type { GlobeContext } from './part.ts';

const RING_COLOR = '#0b5cad';
const CROWDED_PIN_SIZE = 13;
const RING_RADIUS = 19;
const HIDDEN_RING_OPACITY = 0.35;
/** In degrees: about a metre. */
const SAME_PLACE = 1e-5;
const OFFSCREEN_MARGIN = 40;
/** How far from a pin's edge a finger may land. */
const HIT_SLACK = 8;

interface Anchored {
  marker: Marker;
  foot: Foot;
}

interface Placed {
  anchored: Anchored;
  x: number;
  y: number;
  pin?: Pin;
}

/** Of the pin or the glyph, if there is one. */
const symbolRadius = ({ pin, anchored }: Placed) =>
  pin ? radiusOf(pin) : anchored.marker.glyph?.radius;

/**
 * Pins, labels and the ring, on a 2D canvas over the globe, so that text is upright and sharp.
 * A pin that would cover another shrinks to a dot, or to its status; only labels are ever left out,
 * and what is behind a mountain.
 */
export class MarkerOverlay {
  readonly canvas = document.createElement('canvas');
  readonly sprites: MarkerSprites;
  private readonly context = this.canvas.getContext('2d')!;
  private anchored: Anchored[] = [];
  private placed: Placed[] = [];
  private readonly footing: Footing;
  private markers: readonly Marker[] = [];
  private ringed?: Position;
  private spot?: Foot;
  private seesThroughGround = false;

  constructor(
    private readonly globe: Pick<GlobeContext, 'scene' | 'camera' | 'ground' | 'signal'>,
    iconLoaded: () => void,
  ) {
    const { camera, ground, signal } = globe;
    const eye = () => {
      const pose = signal.aborted || this.seesThroughGround ? undefined : camera.pose;

      return pose && pose.height > ground.knownHeight(pose) ? pose : undefined;
    };

    this.sprites = new MarkerSprites(iconLoaded);
    this.footing = new Footing(ground, eye, () => signal.aborted || this.paint());
  }

  get isWaiting(): boolean {
    return this.sprites.pending > 0 || this.footing.isWaiting;
  }

  setMarkers(markers: readonly Marker[]): void {
    this.markers = markers;
    this.stand();
  }

  show({ spot, scene }: Picture): void {
    this.seesThroughGround =
      !scene.depthTest || scene.transparency > 0 || scene.translucency || !!scene.clip;
    if (spot === this.ringed) return;

    this.ringed = spot;
    this.stand();
  }

  /** The pin nearest to a point of the canvas, if one is within reach. */
  pinAt(x: number, y: number): Marker | undefined {
    const gapTo = (placed: Placed) => Math.hypot(placed.x - x, placed.y - y);
    const near = this.placed.filter(
      (one) => gapTo(one) <= (symbolRadius(one) ?? -Infinity) + HIT_SLACK,
    );

    return near.sort((a, b) => gapTo(a) - gapTo(b))[0]?.anchored.marker;
  }

  draw(): void {
    this.footing.review();
    this.paint();
  }

  private stand() {
    const { markers, ringed } = this;
    const feet = this.footing.stand(ringed ? [...markers, ringed] : markers);

    this.anchored = markers.map((marker, at) => ({ marker, foot: feet[at]! }));
    this.spot = feet[markers.length];
  }

  private paint() {
    const { canvas, context } = this;
    const { width, height, clientWidth, clientHeight } = this.globe.scene.canvas;
    const isEmpty = this.anchored.length === 0 && !this.spot;

    // An empty canvas over the globe would still be blended into every frame.
    canvas.hidden = isEmpty;
    this.placed = [];
    if (isEmpty || !clientWidth) return;

    const ratio = width / clientWidth;
    const taken = new Occupancy(clientWidth, clientHeight);
    const spot = this.spot && this.project(this.spot, clientWidth, clientHeight);

    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.clearRect(0, 0, clientWidth, clientHeight);

    this.place(taken, clientWidth, clientHeight);
    if (spot) this.drawRing(spot.x, spot.y, taken);
    this.drawPins(ratio);
    drawLabels(context, this.labelled(), taken, clientWidth);
  }

  private project({ vector }: Foot, width: number, height: number) {
    const point = this.globe.camera.project(vector);
    const isWithin = (value: number, size: number) =>
      value > -OFFSCREEN_MARGIN && value < size + OFFSCREEN_MARGIN;

    return point && isWithin(point.x, width) && isWithin(point.y, height) ? point : undefined;
  }

  private isAtSpot({ foot }: Anchored): boolean {
    const { spot } = this;

    return (
      !!spot &&
      Math.hypot(foot.latitude - spot.latitude, foot.longitude - spot.longitude) < SAME_PLACE
    );
  }

  private place(taken: Occupancy, width: number, height: number) {
    const ringed = this.anchored.filter((one) => this.isAtSpot(one));

    for (const anchored of new Set([...ringed, ...this.anchored])) {
      const point = !anchored.foot.isHidden && this.project(anchored.foot, width, height);
      if (!point) continue;

      let { pin } = anchored.marker;
      if (
        pin &&
        !anchored.marker.cluster &&
        !taken.isFree(around(point.x, point.y, radiusOf(pin)))
      ) {
        pin = { ...pin, size: Math.min(pin.size, CROWDED_PIN_SIZE), symbol: undefined };
      }

      const placed = { anchored, x: point.x, y: point.y, pin };

      taken.take(around(point.x, point.y, symbolRadius(placed) ?? 0));
      this.placed.push(placed);
    }
  }

  private drawRing(x: number, y: number, taken: Occupancy) {
    const { context } = this;

    context.globalAlpha = this.spot?.isHidden ? HIDDEN_RING_OPACITY : 1;
    context.beginPath();
    context.arc(x, y, RING_RADIUS, 0, 2 * Math.PI);
    for (const [color, width] of [
      ['#fff', 7],
      [RING_COLOR, 3],
    ] as const) {
      context.strokeStyle = color;
      context.lineWidth = width;
      context.stroke();
    }
    taken.take(around(x, y, RING_RADIUS));
  }

  private drawPins(ratio: number) {
    const { context } = this;
    const stamp = (look: Pin | Glyph, x: number, y: number) => {
      const sprite = this.sprites.get(look, ratio);
      const side = sprite.width / ratio;

      context.drawImage(sprite, x - side / 2, y - side / 2, side, side);
    };

    for (const placed of this.placed.toReversed()) {
      const { x, y, pin, anchored } = placed;
      const { glyph, opacity = 1, cluster, status } = anchored.marker;
      const look = pin ?? glyph;
      if (!look) continue;

      context.globalAlpha = pin?.opacity ?? opacity;
      if (status && pin !== anchored.marker.pin) {
        stamp(SMALL_STATUS_GLYPHS[status], x, y);
        continue;
      }

      stamp(look, x, y);
      if (cluster) drawCount(context, cluster.count, x, y);
      if (!status) continue;

      const reach = symbolRadius(placed)! * Math.SQRT1_2;
      stamp(STATUS_GLYPHS[status], x - reach, y - reach);
    }
    context.globalAlpha = 1;
  }

  /** A pin that had to shrink has no room for a label. */
  private *labelled(): Generator<Labelled> {
    for (const placed of this.placed) {
      const { anchored, x, y, pin } = placed;
      const { marker } = anchored;
      if (!marker.label || pin !== marker.pin) continue;

      const radius = symbolRadius(placed) ?? marker.clearance;
      const isRinged = radius !== undefined && this.isAtSpot(anchored);

      yield { marker, x, y, clearance: isRinged ? Math.max(RING_RADIUS + 2, radius) : radius };
    }
  }
}
