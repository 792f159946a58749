/** Reads a tile line. Every service but a PMTiles archive becomes a template for `tileUrl`. */
import { invalidData, KasugaiError } from '../errors.ts';
import { legendOf, NATIONAL_MAX_ZOOM, nationalLegend } from './hazard-legends.ts';
import type { TileSource } from './model.ts';
import type { OptionReader } from './option-reader.ts';

const DEFAULT_MAX_ZOOM = 25;
const MAX_ZOOM = 30;
const MAX_ADJUSTMENT = 10;
const WEB_MERCATOR = 'EPSG:3857';
const GEOGRAPHIC_GRID = /4326|4612|6668|CRS:?84/i;

/** An OGC service's URL, whose parameter names ignore case. */
class Endpoint {
  private readonly url: URL;

  constructor(
    href: string,
    private readonly read: OptionReader,
  ) {
    this.url = new URL(href);
  }

  /** The line's option, else the parameter that the URL came with. */
  setting(name: string): string | undefined {
    const given = [...this.url.searchParams].find(([key]) => key.toLowerCase() === name);

    return this.read.text(name) ?? given?.[1];
  }

  required(name: string): string {
    const value = this.setting(name);
    if (value) return value;

    throw invalidData(
      `Say what to draw, as "${name}=name".`,
      `表示するレイヤーを「${name}=名前」の形で指定してください。`,
    );
  }

  /** Other parameters, such as a key or MapServer's `map`, are kept. */
  template(parameters: Record<string, string>, dropped: string[] = []): string {
    const { url } = this;
    const replaced = [...Object.keys(parameters), ...dropped];
    const kept = [...url.searchParams].filter(([key]) => !replaced.includes(key.toUpperCase()));

    url.search = new URLSearchParams([...kept, ...Object.entries(parameters)]).toString();
    url.hash = '';

    return url.href.replace(/%7B(\w+)%7D/g, '{$1}');
  }
}

function wmsTemplate(service: Endpoint, tileSize: number): string {
  const version = service.setting('version') ?? '1.1.1';

  return service.template(
    {
      SERVICE: 'WMS',
      REQUEST: 'GetMap',
      VERSION: version,
      LAYERS: service.required('layers'),
      STYLES: service.setting('styles') ?? '',
      FORMAT: service.setting('format') ?? 'image/png',
      TRANSPARENT: /^(false|off|0|no)$/i.test(service.setting('transparent') ?? '')
        ? 'FALSE'
        : 'TRUE',
      [version.startsWith('1.3') ? 'CRS' : 'SRS']: WEB_MERCATOR,
      WIDTH: String(tileSize),
      HEIGHT: String(tileSize),
      BBOX: '{bbox}',
    },
    ['CRS', 'SRS'],
  );
}

function wmtsTemplate(url: string, service: Endpoint): string {
  const set = service.setting('tilematrixset') ?? WEB_MERCATOR;
  const style = service.setting('style') ?? 'default';
  const matrix = `${service.setting('matrixprefix') ?? ''}{z}`;
  if (GEOGRAPHIC_GRID.test(set)) {
    throw new KasugaiError('unsupported', {
      en: `The tile matrix set "${set}" is not Web Mercator. Choose the service's set for ${WEB_MERCATOR}.`,
      ja: `タイル行列セット「${set}」は Web メルカトルではありません。${WEB_MERCATOR} のセットを指定してください。`,
    });
  }

  if (!/\{(TileMatrix|z)\}/i.test(url)) {
    return service.template({
      SERVICE: 'WMTS',
      REQUEST: 'GetTile',
      VERSION: '1.0.0',
      LAYER: service.required('layer'),
      STYLE: style,
      FORMAT: service.setting('format') ?? 'image/png',
      TILEMATRIXSET: set,
      TILEMATRIX: matrix,
      TILEROW: '{y}',
      TILECOL: '{x}',
    });
  }

  return url
    .replace(/\{(TileMatrix|z)\}/gi, () => matrix)
    .replace(/\{TileRow\}/gi, '{y}')
    .replace(/\{TileCol\}/gi, '{x}')
    .replace(/\{TileMatrixSet\}/gi, () => encodeURI(set))
    .replace(/\{Style\}/gi, () => encodeURIComponent(style))
    .replace(/\{Layer\}/gi, () => encodeURI(service.required('layer')));
}

function templateOf(type: string, url: string, read: OptionReader, tileSize: number): string {
  if (type === 'wms') return wmsTemplate(new Endpoint(url, read), tileSize);

  const template = (type === 'wmts' ? wmtsTemplate(url, new Endpoint(url, read)) : url).replace(
    read.flag('tms') ? /\{(y|reverseY)\}/gi : /\{reverseY\}/gi,
    '{-y}',
  );
  if ([/\{z\}/i, /\{x\}/i, /\{-?y\}/i].every((needed) => needed.test(template))) return template;

  throw invalidData(
    'A tile URL needs {z}, {x} and {y}.',
    'タイルの URL には {z}、{x}、{y} が必要です。',
  );
}

export function tileSource(
  type: string,
  url: string,
  read: OptionReader,
  opacity: number,
): TileSource {
  const national = nationalLegend(url);
  const statedZoom = read.number(['maxzoom', 'maximumlevel'], 0, MAX_ZOOM);
  const maxZoom = Math.floor(
    Math.min(statedZoom ?? DEFAULT_MAX_ZOOM, national ? NATIONAL_MAX_ZOOM : MAX_ZOOM),
  );
  const tileSize = read.number(['tilesize'], 256, 512) === 512 ? 512 : 256;
  const isArchive = type === 'pmtiles';
  const subdomains = read.list('subdomains');
  if (subdomains && !/^[\w-]+$/.test(subdomains.join(''))) {
    throw invalidData(
      'subdomains= takes letters and digits, such as a,b,c.',
      'subdomains= は a,b,c のように英数字で指定してください。',
    );
  }

  return {
    kind: 'tiles',
    url: isArchive ? url : templateOf(type, url, read, tileSize),
    isArchive,
    // `abc` is three servers, as in Leaflet.
    subdomains: subdomains?.length === 1 ? [...subdomains[0]!] : subdomains,
    minZoom: Math.ceil(read.number(['minzoom', 'minimumlevel'], 0, maxZoom) ?? 0),
    maxZoom,
    hasMaxZoom: statedZoom !== undefined || !!national,
    legend: read.text('legend') ? legendOf(read) : national,
    tileSize,
    opacity: read.number(['opacity'], 0, 1) ?? opacity,
    adjust: {
      brightness: read.number(['brightness'], 0, MAX_ADJUSTMENT),
      contrast: read.number(['contrast'], 0, MAX_ADJUSTMENT),
      saturation: read.number(['saturation'], 0, MAX_ADJUSTMENT),
      hue: read.number(['hue'], -MAX_ADJUSTMENT, MAX_ADJUSTMENT),
    },
    bbox: read.bbox('bbox', 'bounds', 'extent'),
    minScale: read.number(['minscale'], 0, Infinity),
    maxScale: read.number(['maxscale'], 0, Infinity),
    ...read.fetching(),
  };
}
