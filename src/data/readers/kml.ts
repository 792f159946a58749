import type { Geometry } from 'geojson';
import type { Phrase } from '../../language.ts';
import type { Properties } from '../contract.ts';
import { bytesOf, type Chunks } from './chunks.ts';
import { projectionOf } from './crs.ts';
import { Features } from './features.ts';
import type { DataFile } from './file.ts';
import { GroupedFeatures } from './grouped-features.ts';
import { addSchema, rowOf, type Schemas } from './kml-data.ts';
import { combined, partsOf } from './kml-geometry.ts';
import { resolved, selectorOf, simplestyleOf, type Selector } from './kml-style.ts';
import type { Reader } from './reader.ts';
import { withHead } from './text-pieces.ts';
import { childOf, notOfKind, readXml, textIn, type Element } from './xml.ts';
import { Archive, isZip } from './zip.ts';

const CONTAINERS = ['Document', 'Folder'];
const ROOTS = ['kml', 'Placemark', ...CONTAINERS];

/** What a file may hold that is not drawn, by element. */
const NOT_DRAWN = new Map([
  ['GroundOverlay', { en: 'images on the ground', ja: '地表に貼る画像' }],
  ['ScreenOverlay', { en: 'images on the screen', ja: '画面に重ねる画像' }],
  ['PhotoOverlay', { en: 'photographs', ja: '写真' }],
  [
    'NetworkLink',
    {
      en: 'links to other files; add those as layers',
      ja: 'ほかのファイルへのリンク。リンク先をレイヤーとして追加してください',
    },
  ],
  ['Tour', { en: 'tours', ja: 'ツアー' }],
  ['Model', { en: '3D models, which are shown as points', ja: '3D モデル。点として表示します' }],
  [
    'Icon',
    {
      en: 'pictures for points, which are shown as pins',
      ja: 'アイコン画像。ピンとして表示します',
    },
  ],
  [
    'styleUrl',
    { en: 'styles that the file names but does not hold', ja: 'ファイル内に定義のないスタイル' },
  ],
]);

interface Styled {
  row: Properties;
  selector: Selector;
  types: Geometry['type'][];
}

/** Collects the placemarks of a KML file, or of all those in a KMZ. */
class Placemarks {
  private readonly notDrawn = new Map<string, number>();
  private readonly schemas: Schemas = new Map();
  /** A style may follow its users, so they wait for the end of their file. */
  private readonly styles = new Map<string, Selector>();
  private unstyled: Styled[] = [];
  private readonly names = new WeakMap<Element, string>();

  /** `isRead` tells whether a link leads to a file that is read anyway. */
  constructor(
    private readonly features: GroupedFeatures,
    private readonly isRead: (href: string) => boolean = () => false,
  ) {}

  async read(chunks: Chunks): Promise<void> {
    let isKml = false;
    const root = await readXml(chunks, 'kml', (element, ancestors) => {
      if (ancestors.length === 1) isKml ||= ROOTS.includes(element.name);

      return this.visit(element, ancestors);
    });
    if (!isKml) throw notOfKind('KML', root);

    for (const { row, selector, types } of this.unstyled) {
      const style = resolved(selector, this.styles);

      if (!style) this.count('styleUrl');
      else
        for (const [key, value] of Object.entries(simplestyleOf(style, types))) row[key] ??= value;
      if (style?.icon && types.includes('Point')) this.count('Icon');
    }
    this.unstyled = [];
  }

  warnings(): Phrase[] {
    return [...this.notDrawn].map(([name, count]) => ({
      en: `Not drawn: ${NOT_DRAWN.get(name)!.en} (${name}, ${count}).`,
      ja: `表示していない要素（${name}、${count} 件）：${NOT_DRAWN.get(name)!.ja}。`,
    }));
  }

  private count(name: string): void {
    this.notDrawn.set(name, (this.notDrawn.get(name) ?? 0) + 1);
  }

  private visit(element: Element, ancestors: readonly Element[]): boolean {
    const parent = ancestors[ancestors.length - 1]!;

    switch (element.name) {
      case 'Placemark':
        this.add(element, ancestors);
        return true;
      case 'name':
        if (CONTAINERS.includes(parent.name)) this.names.set(parent, element.text.trim());
        return false;
      case 'Style':
      case 'StyleMap': {
        // Google Earth puts the id on a CascadingStyle around the style.
        const id = element.attributes.id ?? parent.attributes['kml:id'];
        const isInline = parent.name === 'Placemark' || parent.name === 'Pair';

        if (id !== undefined && !(isInline && this.styles.has(id)))
          this.styles.set(id, selectorOf(element));
        return !isInline;
      }
      case 'Schema':
        addSchema(element, this.schemas);
        return true;
      case 'Model':
        this.count(element.name);
        return false;
      case 'NetworkLink':
        if (
          !this.isRead(textIn(childOf(element, 'Link') ?? childOf(element, 'Url'), 'href') ?? '')
        ) {
          this.count(element.name);
        }
        return true;
      case 'GroundOverlay':
      case 'ScreenOverlay':
      case 'PhotoOverlay':
      case 'Tour':
        this.count(element.name);
        return true;
      default:
        return element.name === 'Folder';
    }
  }

  private add(placemark: Element, ancestors: readonly Element[]): void {
    const folders = ancestors.map((one) => this.names.get(one) ?? '').filter(Boolean);
    const parts = partsOf(placemark);
    const row = rowOf(placemark, this.schemas);
    const selector = selectorOf(placemark);

    if (this.features.add(folders, combined(parts), row) && (selector.url || selector.own)) {
      this.unstyled.push({ row, selector, types: parts.map(({ type }) => type) });
    }
  }
}

async function readArchive(chunks: Chunks, file: DataFile, features: GroupedFeatures) {
  const archive = await Archive.of(await bytesOf(chunks), file);
  const documents = archive.entries.filter(({ path }) => /\.kml$/i.test(path));
  if (documents.length === 0) throw notOfKind('KMZ');

  const placemarks = new Placemarks(features, (href) => /^[^:]*\.kml$/i.test(href));
  for (const entry of documents) await placemarks.read(archive.chunks(entry));

  return placemarks;
}

export const read: Reader = async (file, options) => {
  const features = new GroupedFeatures(new Features(await projectionOf(options.crs)), options);
  const rest = withHead(file.chunks());
  const head = (await rest.next()).value!;
  const chunks = (async function* () {
    yield head;
    yield* rest;
  })();

  if (isZip(head)) {
    return features.finish((await readArchive(chunks, file, features)).warnings());
  }

  const placemarks = new Placemarks(features);
  await placemarks.read(chunks);

  return features.finish(placemarks.warnings());
};
