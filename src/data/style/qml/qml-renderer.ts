import { isInRange, limitsOf } from '../../../scale.ts';
import type { Column } from '../../attributes.ts';
import { LINE, POINT, POLYGON } from '../../geometry/shapes.ts';
import { CLEAR, GREY } from '../color.ts';
import { mainColorOf, markedInk, type Ink, type Look } from '../ink.ts';
import type { Renderer, StyleClass, Viewing } from '../renderer.ts';
import type { OwnStyle } from '../simplestyle.ts';
import type { QmlClass } from './classes.ts';
import type { Qml } from './document.ts';
import { fillInks } from './fills.ts';
import type { Images } from './images.ts';
import { labelsOf } from './labels.ts';
import { colorOf, markerOf, stacked } from './markers.ts';
import type { Notes } from './notes.ts';
import type { Occasion } from './settings.ts';
import { strokeInks } from './strokes.ts';
import { layersOf, variablesOf, type QmlSymbol } from './symbol.ts';

/** The simplestyle properties that concern each kind of part. */
const OWN_PROPERTIES = [/^marker/, /^stroke/, /^(stroke|fill)/];

/** What some inks come to as simplestyle, for a feature to change its own part of. */
function asOwnStyle(inks: Ink[]): OwnStyle {
  const fill = inks.find((ink) => ink.fill.a > 0)?.fill;
  const pen = inks.findLast(({ width }) => width > 0);
  const main = inks[0] ? mainColorOf(inks[0]) : GREY;

  return {
    'marker-color': main,
    fill: { ...(fill ?? main), a: 1 },
    'fill-opacity': fill?.a ?? 0,
    ...(pen && {
      stroke: { ...pen.stroke, a: 1 },
      'stroke-opacity': pen.stroke.a,
      'stroke-width': pen.width,
    }),
  };
}

function outlineOf(ink: Ink): Ink {
  if (ink.fill.a === 0) return ink;

  return ink.width > 0 ? { ...ink, fill: CLEAR } : { fill: CLEAR, stroke: ink.fill, width: 1 };
}

/** Draws features as one QML says. */
export class QmlRenderer implements Renderer {
  readonly classes: QmlClass[];
  readonly scaleLimits: number[];
  usesGround = false;
  /** Set if the data-defined values are too many to follow. */
  isStatic = false;
  /** The layer's opacity, where it cannot be applied to the layer as a whole. */
  opacity = 1;
  private readonly variables: Map<QmlClass, Column[]>;

  constructor(
    readonly qml: Qml,
    private readonly parts: { notes: Notes; images: Images },
  ) {
    const ruleLimits = qml.classes?.scaleLimits ?? [];

    this.classes = qml.classes?.all ?? [];
    this.variables = new Map(this.classes.map((one) => [one, variablesOf(one.symbol)]));
    this.scaleLimits = [...limitsOf([qml]), ...ruleLimits];
  }

  /** Equal for features of the same classes whose data-defined values agree. */
  variantOf(feature: number, classes: QmlClass[]): string {
    return JSON.stringify(
      classes.map((one) => this.variables.get(one)!.map((value) => value(feature))),
    );
  }

  get hasVariants(): boolean {
    return [...this.variables.values()].some(({ length }) => length > 0);
  }

  classesOf(feature: number): QmlClass[] {
    return this.qml.classes?.at(feature) ?? [];
  }

  lookOf(feature: number, own: OwnStyle, viewing: Viewing): Look | undefined {
    const { qml } = this;
    if (!isInRange(qml, viewing.scale)) return undefined;
    if (!qml.classes) return viewing.plain(own);
    if (qml.isLabelsOnly) return { inks: [[], [], []] };

    const shown = qml.classes.at(feature, viewing.scale).filter((one) => !viewing.isHidden(one));

    return shown.length > 0
      ? this.draw(shown, own, viewing, this.isStatic ? undefined : feature)
      : undefined;
  }

  sampleOf(styleClass: StyleClass, viewing: Viewing) {
    const one = styleClass as QmlClass;

    return { look: this.draw([one], {}, viewing), kind: one.symbol.kind };
  }

  labelsAt({ scale, metersPerPixel }: Viewing) {
    const { labels } = this.qml;
    // Labels are worked out for each view, so their sizes need no tile to be painted again.
    const occasion = { ...this.occasion(metersPerPixel), opacity: 1, usedGround() {} };

    return labels.length > 0
      ? (feature: number) => labelsOf(labels, scale, { ...occasion, feature })
      : undefined;
  }

  private occasion(metersPerPixel: number, feature?: number): Occasion {
    const { referenceScale } = this.qml;
    const usedGround = () => void (this.usesGround = true);

    return {
      ...this.parts,
      feature,
      metersPerPixel,
      referenceScale,
      opacity: this.opacity,
      usedGround,
    };
  }

  private inksOf(symbol: QmlSymbol, occasion: Occasion): Ink[] {
    const inksOfLayer = symbol.kind === LINE ? strokeInks : fillInks;

    return layersOf(symbol, occasion).flatMap(([layer, settings]) =>
      inksOfLayer(layer, settings)
        .map((ink) => (this.qml.isInverted ? outlineOf(ink) : ink))
        .map((ink) => (this.qml.hasLevels ? { ...ink, level: layer.level } : ink)),
    );
  }

  /** With no `feature`, nothing is data-defined. */
  draw(
    classes: QmlClass[],
    own: OwnStyle,
    viewing: Pick<Viewing, 'metersPerPixel' | 'plain'>,
    feature?: number,
  ): Look {
    const occasion = this.occasion(viewing.metersPerPixel, feature);
    const symbolsFor = (kind: number) =>
      classes.map(({ symbol }) => symbol).filter((one) => one.kind === kind);
    const glyphs = symbolsFor(POINT).flatMap((symbol) => markerOf(symbol, occasion) ?? []);
    const glyph = stacked(glyphs);
    const drawn: Look['inks'] = [
      glyphs.length > 0 ? [markedInk({ glyph, at: 'first' }, colorOf(glyph))] : [],
      symbolsFor(LINE).flatMap((symbol) => this.inksOf(symbol, occasion)),
      symbolsFor(POLYGON).flatMap((symbol) => this.inksOf(symbol, occasion)),
    ];
    const stated = Object.entries(own).filter(([, value]) => value !== undefined);
    const look: Look = { inks: [...drawn] };

    for (const kind of [POINT, LINE, POLYGON]) {
      const symbols = symbolsFor(kind);
      const hasOwn = stated.some(([property]) => OWN_PROPERTIES[kind]!.test(property));
      const isGenerated = ({ layers }: QmlSymbol) =>
        layers.length > 0 && layers.every(({ type }) => type === 'GeometryGenerator');
      if (symbols.length > 0 && !hasOwn && !symbols.every(isGenerated)) continue;

      // With no symbol for this kind of part, it takes the layer's plain look in the class's colour.
      const [sample] = drawn.flat();
      const color = sample && { ...mainColorOf(sample), a: 1 };
      const base =
        drawn[kind]!.length > 0
          ? asOwnStyle(drawn[kind]!)
          : { 'marker-color': color, stroke: color, fill: color };
      const plain = viewing.plain({ ...base, ...Object.fromEntries(stated) });

      look.inks[kind] = plain.inks[kind]!;
      if (kind === POINT) look.pin = plain.pin;
    }

    return look;
  }
}
