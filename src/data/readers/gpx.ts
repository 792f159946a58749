import type { Geometry, Position } from 'geojson';
import type { Properties } from '../contract.ts';
import { projectionOf } from './crs.ts';
import { Features } from './features.ts';
import { addValue, GroupedFeatures } from './grouped-features.ts';
import { combined, coordinateOf, pathOf } from './kml-geometry.ts';
import type { Reader } from './reader.ts';
import { typedNumber } from './typed-number.ts';
import { notOfKind, readXml, textIn, type Element } from './xml.ts';

const TABLES = new Map([
  ['wpt', 'waypoints'],
  ['rte', 'routes'],
  ['trk', 'tracks'],
]);
const NUMBERS = /^(ele|magvar|geoidheight|sat|[hvp]dop|ageofdgpsdata|dgpsid|number|speed|course)$/;
/** The colours that Garmin's and OsmAnd's extensions and gpx_style give a line. */
const COLOR_FIELDS = ['color', 'DisplayColor'];

/** The points of one route or segment of a track. */
interface Path {
  positions: Position[];
  begin?: string;
  end?: string;
}

function positionOf(point: Element): Position {
  const position = [coordinateOf(point.attributes.lon), coordinateOf(point.attributes.lat)];
  const height = coordinateOf(textIn(point, 'ele'));

  return Number.isNaN(height) ? position : [...position, height];
}

/** Each element that holds a value becomes a field, however deep in `extensions` it lies. */
function addValues(row: Properties, element: Element): Properties {
  for (const child of element.children) {
    const { name, attributes, children } = child;
    const text = child.text.trim();

    if (name === 'link') addValue(row, name, attributes.href ?? text);
    else if (children.length > 0) addValues(row, child);
    else if (text) addValue(row, name, NUMBERS.test(name) ? typedNumber(text) : text);
  }

  return row;
}

function lineOf(element: Element, paths: Path[]): [Geometry | null, Properties] {
  const row = addValues({}, element);
  const [begin, end] = [paths[0]?.begin, paths.at(-1)?.end];
  const color = COLOR_FIELDS.map((field) => row[field]).find(Boolean);

  if (begin) addValue(row, 'begin', begin);
  if (end) addValue(row, 'end', end);
  if (color) row.stroke ??= color;

  return [combined(paths.map(({ positions }) => pathOf(positions))), row];
}

export const read: Reader = async (file, options) => {
  const features = new GroupedFeatures(new Features(await projectionOf(options.crs)), options);
  let paths: Path[] = [];
  let path: Path | undefined;

  const root = await readXml(file.chunks(), 'gpx', (element) => {
    const { name } = element;

    if (name === 'trkpt' || name === 'rtept') {
      const time = textIn(element, 'time');

      if (!path) paths.push((path = { positions: [], begin: time }));
      path.positions.push(positionOf(element));
      path.end = time ?? path.end;
    } else if (name === 'wpt') {
      const point = { type: 'Point', coordinates: positionOf(element) };

      features.add([TABLES.get(name)!], point, addValues({}, element));
    } else if (name === 'trkseg') {
      path = undefined;
    } else if (TABLES.has(name)) {
      features.add([TABLES.get(name)!], ...lineOf(element, paths));
      [paths, path] = [[], undefined];
    } else {
      return false;
    }

    return true;
  });
  if (root?.name !== 'gpx') throw notOfKind('GPX', root);

  return features.finish();
};
