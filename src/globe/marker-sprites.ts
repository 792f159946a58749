import { assetUrl } from '../assets.ts';
import type { Marker } from '../data/contract.ts';
import { spriteOf, type Glyph } from '../glyph.ts';

export type Pin = NonNullable<Marker['pin']>;

/** A pin is a disc, centred on its point, this wide for each pixel of its size. */
const DIAMETER_PER_SIZE = 0.75;
const SHADOW = 3;
const SYMBOL_SCALE = 0.54;
/** More than one view can show. */
const MAX_SPRITES = 4_000;
const MAKI_ID = /^[a-z][a-z-]+$/;

export const radiusOf = (pin: Pin) => (pin.size * DIAMETER_PER_SIZE) / 2;

/** Draws each look of pin once. */
export class MarkerSprites {
  pending = 0;
  private readonly sprites = new Map<string, OffscreenCanvas>();
  private readonly icons = new Map<string, HTMLImageElement>();

  constructor(private readonly iconLoaded: () => void) {}

  /** A square with the disc or the glyph at its centre, at `ratio` pixels to the CSS pixel. */
  get(look: Pin | Glyph, ratio: number): OffscreenCanvas {
    const isGlyph = 'id' in look;
    const key = `${isGlyph ? look.id : `${look.color} ${look.size} ${look.symbol}`} ${ratio}`;

    if (this.sprites.size > MAX_SPRITES) this.sprites.clear();
    if (!this.sprites.has(key))
      this.sprites.set(key, isGlyph ? spriteOf(look, ratio) : this.draw(look, ratio));

    return this.sprites.get(key)!;
  }

  private draw(pin: Pin, ratio: number) {
    const radius = radiusOf(pin) * ratio;
    const side = Math.ceil(radius + SHADOW * ratio) * 2;
    const sprite = new OffscreenCanvas(side, side);
    const context = sprite.getContext('2d')!;
    const disc = (color: string, size: number) => {
      context.fillStyle = color;
      context.beginPath();
      context.arc(0, 0, Math.max(size, 0), 0, 2 * Math.PI);
      context.fill();
    };

    context.translate(side / 2, side / 2);
    context.shadowColor = 'rgb(0 0 0 / 0.45)';
    context.shadowBlur = SHADOW * ratio;
    disc('#fff', radius);
    context.shadowBlur = 0;
    disc(pin.color, radius - Math.min(2 * ratio, radius / 4));

    const symbol = pin.symbol && this.symbol(pin.symbol, Math.ceil(2 * radius * SYMBOL_SCALE));
    if (symbol) context.drawImage(symbol, -symbol.width / 2, -symbol.height / 2);

    return sprite;
  }

  /** A Maki icon or a character, in white. */
  private symbol(name: string, side: number) {
    const canvas = new OffscreenCanvas(side, side);
    const context = canvas.getContext('2d')!;

    if (MAKI_ID.test(name)) {
      const icon = this.icon(name);
      if (!icon.naturalWidth) return undefined;

      context.imageSmoothingQuality = 'high';
      context.drawImage(icon, 0, 0, side, side);
    } else {
      context.font = `bold ${side * 0.8}px sans-serif`;
      context.textAlign = 'center';
      context.textBaseline = 'middle';
      context.fillText(name, side / 2, side * 0.52, side);
    }
    context.globalCompositeOperation = 'source-in';
    context.fillStyle = '#fff';
    context.fillRect(0, 0, side, side);

    return canvas;
  }

  private icon(name: string): HTMLImageElement {
    if (this.icons.has(name)) return this.icons.get(name)!;

    const image = new Image();
    const settle = () => {
      this.pending--;
      this.sprites.clear();
      this.iconLoaded();
    };

    this.pending++;
    image.crossOrigin = 'anonymous';
    image.src = assetUrl(`cesium/Assets/Textures/maki/${name}.png`);
    image.decode().then(settle, settle);
    this.icons.set(name, image);

    return image;
  }
}
