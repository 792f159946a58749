/** Reads a vector line: which files it names, and what is to be done with their features. */
import { KasugaiError } from '../errors.ts';
import { formatNamed, formatOfPath, FORMATS, type Format } from '../formats.ts';
import { filesIn, usesView } from '../sql-text.ts';
import type { LineContext } from './layer-lines.ts';
import type { DefaultStyles, VectorData, VectorFile, VectorSource } from './model.ts';
import type { OptionReader } from './option-reader.ts';
import { resolvePath } from './paths.ts';
import { shelterColumns } from './shelter-columns.ts';
import { extrusionOf, symbologyOf, thematicOf } from './symbology.ts';

const INDEXED: string[] = ['flatgeobuf', 'geoparquet'] satisfies Format[];
const BY_VIEW = /^(auto|on|true|view|viewport)$/i;
const WHOLE_FILE = /^(off|none|false|static|manual)$/i;

interface VectorLine {
  type: string;
  target: string;
  read: OptionReader;
  defaults: DefaultStyles;
}

function known(format: Format | undefined, path: string): Format {
  if (format) return format;

  throw new KasugaiError('unsupported', {
    en: `The format of "${path}" cannot be told from its name, or is not one of ${FORMATS.join(', ')}.`,
    ja: `「${path}」の形式を判別できないか、対応していません。対応形式は ${FORMATS.join('、')} です。`,
  });
}

function fileOf({ type, target, read }: VectorLine, { baseUrl, held }: LineContext): VectorFile {
  if (held?.made) return { format: 'snapshot', from: held.data };

  const format = formatNamed(read.text('format')) ?? formatNamed(type) ?? formatOfPath(target);

  return {
    format: known(format, target),
    from: held?.data ?? resolvePath(target, baseUrl),
    table: read.text('table', 'sheet'),
    geom: read.text('geom', 'geometry'),
    lon: read.text('lon', 'lng'),
    lat: read.text('lat'),
    crs: read.text('crs'),
    covering: read.list('covering'),
    styleName: read.text('gpkgstyle'),
  };
}

function queryOf(sql: string, { baseUrl }: LineContext): VectorData['origin'] {
  const files = filesIn(sql).map(({ id, path, format, table }): [string, VectorFile] => [
    id,
    { format: known(format ?? formatOfPath(path), path), from: resolvePath(path, baseUrl), table },
  ]);

  return { format: 'sql', sql, files: Object.fromEntries(files) };
}

export function vectorSource(line: VectorLine, context: LineContext): VectorSource {
  const { type, target, read, defaults } = line;
  const { id, baseUrl, held, geocoded } = context;
  const origin = type === 'sql' ? queryOf(target, context) : fileOf(line, context);
  const { viaProxy, refreshSeconds } = read.fetching();
  const stylePath = read.text('style', 'qml');
  const plain = read.flag('own_style') === false;
  const where = read.text('where');
  const limit = read.number(['limit'], 1, Infinity);
  const thematic = thematicOf(read);
  const extrude = extrusionOf(read);

  const isIndexed = INDEXED.includes(origin.format) && !held;
  // What these give depends on every feature, and so does the count of what they leave.
  const needsAll =
    where || limit || thematic || geocoded || WHOLE_FILE.test(read.text('bbox') ?? '');
  const limitsView = !!limit && BY_VIEW.test(read.text('bbox') ?? '');
  const namesView = [where, type === 'sql' && target].some((sql) => sql && usesView(sql));
  const follows = namesView || limitsView ? 'query' : isIndexed && !needsAll ? 'index' : undefined;

  return {
    kind: 'vector',
    data: {
      layerId: id,
      origin,
      follows,
      viaProxy,
      geocoded,
      stamp: held?.stamp,
      where,
      limit: limit && Math.floor(limit),
      limitsView,
      columns: read.list('columns', 'cols'),
      shelter: shelterColumns(read),
      ...(plain
        ? { plain }
        : { qml: stylePath ? resolvePath(stylePath, baseUrl) : held?.qml, sidecar: isIndexed }),
      thematic,
      extrude,
    },
    style: { ...symbologyOf(id, defaults, read), ...(extrude && { solid: id }) },
    popupFields: read.list('fields'),
    refreshSeconds,
  };
}
