/** Line symbols, and the outline layers of fill symbols, as inks. */
import { glyphOf, IDENTITY, type Glyph } from '../../../glyph.ts';
import { markedInk, strokeOf, type Ink, type Marks } from '../ink.ts';
import { colorOf, markerOf } from './markers.ts';
import { rotation, transformed } from '../matrix.ts';
import { OUTLINE_COLOR, OUTLINE_WIDTH, penOf } from './pen.ts';
import type { Occasion, Settings } from './settings.ts';
import { layersOf, type QmlSymbol, type SymbolLayer } from './symbol.ts';

const LINE = {
  color: [...OUTLINE_COLOR, 'color'],
  width: [...OUTLINE_WIDTH, 'width', 'arrow_width'],
};
const PLACES = new Map<string, Marks['at']>([
  ['vertex', 'vertices'],
  ['firstvertex', 'first'],
  ['lastvertex', 'last'],
  ['centralpoint', 'middle'],
]);
/** In millimetres. */
const DEFAULT_INTERVAL = 3;
/** In CSS px. Marks that are closer would only take longer to merge into a line. */
const MIN_INTERVAL = 1.5;
const A_PLAIN_LINE = { en: 'a plain line', ja: '単純な線' };

function offsetOf(settings: Settings): Pick<Ink, 'offset'> {
  const offset = settings.length(['offset']);

  return offset ? { offset } : {};
}

function marksAlong(glyph: Glyph | undefined, settings: Settings): Ink[] {
  if (!glyph) return [];

  const placements = (settings.text('placements', 'placement') ?? 'interval').split('|');
  const turns = settings.text('rotate') !== '0';

  return placements.map((placement) => {
    const name = placement.toLowerCase();
    const step = Math.max(settings.length(['interval'], DEFAULT_INTERVAL), MIN_INTERVAL);
    const at = name === 'interval' ? step : PLACES.get(name);
    const start = name === 'interval' ? Math.abs(settings.length(['offset_along_line'])) : 0;

    if (!at)
      settings.occasion.notes.drawnAs(placement, {
        en: 'a mark on each vertex',
        ja: '各頂点の記号',
      });

    return {
      ...markedInk({ glyph, at: at ?? 'vertices', start, turns }, colorOf(glyph)),
      ...offsetOf(settings),
    };
  });
}

function hashOf(line: QmlSymbol | undefined, settings: Settings): Glyph {
  const half = Math.abs(settings.length(['hash_length'], DEFAULT_INTERVAL)) / 2;
  const pens = strokesOf(line, settings.occasion).filter(({ marks }) => !marks);
  const figures = pens.map((pen) => ({
    shape: `M0 ${-half}V${half}`,
    matrix: IDENTITY,
    ...strokeOf(pen),
  }));

  return glyphOf(
    transformed(figures, rotation(settings.number(['hash_angle']))),
    half + Math.max(0, ...pens.map(({ width }) => width)),
  );
}

export function strokeInks(
  { type, inner }: SymbolLayer,
  settings: Settings,
  isOutline = false,
): Ink[] {
  const { occasion } = settings;
  const line = () => {
    const pen = penOf(settings, LINE);

    return pen ? [{ ...pen, ...offsetOf(settings) }] : [];
  };

  switch (type) {
    case 'SimpleLine':
      if (!isOutline || !settings.isOn('draw_inside_polygon')) return line();

      return line().map((pen) => ({ ...pen, width: pen.width / 2, offset: pen.width / 4 }));
    case 'MarkerLine':
      return marksAlong(markerOf(inner, occasion), settings);
    case 'HashLine':
      return marksAlong(hashOf(inner, settings), settings);
    case 'GeometryGenerator':
    case 'LineDecoration':
    case 'LinearReferencing':
      occasion.notes.leftOut(type);

      return [];
    default: {
      const fill = layersOf(inner, occasion).at(-1)?.[1];
      const edge = fill && penOf(fill);

      occasion.notes.drawnAs(type, A_PLAIN_LINE);

      return line().flatMap((pen) => [
        ...(edge ? [{ ...pen, stroke: edge.stroke, width: pen.width + 2 * edge.width }] : []),
        { ...pen, stroke: fill?.color(['color']) ?? pen.stroke },
      ]);
    }
  }
}

export function strokesOf(symbol: QmlSymbol | undefined, occasion: Occasion): Ink[] {
  return layersOf(symbol, occasion).flatMap(([layer, settings]) => strokeInks(layer, settings));
}
