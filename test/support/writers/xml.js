/** KML and GPX files of GeoJSON features. */

export const escaped = (text) =>
  String(text).replace(/[<&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

export const kml = (body) =>
  `${DECLARATION}<kml xmlns="http://www.opengis.net/kml/2.2"><Document>${body}</Document></kml>\n`;

export const gpx = (body) =>
  `${DECLARATION}<gpx version="1.1" creator="test" xmlns="http://www.topografix.com/GPX/1/1">${body}</gpx>\n`;

export function kmlGeometry({ type, coordinates, geometries }) {
  const listed = (positions) => `<coordinates>${positions.join(' ')}</coordinates>`;
  const boundary = (ring, at) => {
    const name = at === 0 ? 'outerBoundaryIs' : 'innerBoundaryIs';

    return `<${name}><LinearRing>${listed(ring)}</LinearRing></${name}>`;
  };

  if (type === 'Point') return `<Point>${listed([coordinates])}</Point>`;
  if (type === 'LineString') return `<LineString>${listed(coordinates)}</LineString>`;
  if (type === 'Polygon') return `<Polygon>${coordinates.map(boundary).join('')}</Polygon>`;

  const members =
    geometries ?? coordinates.map((part) => ({ type: type.slice(5), coordinates: part }));

  return `<MultiGeometry>${members.map(kmlGeometry).join('')}</MultiGeometry>`;
}

export function kmlOf(features) {
  const placemarks = features.map(({ geometry, properties: { name, ...rest } }) => {
    const title = name === undefined ? '' : `<name>${escaped(name)}</name>`;
    const data = Object.entries(rest).map(
      ([field, value]) => `<Data name="${escaped(field)}"><value>${escaped(value)}</value></Data>`,
    );

    return `<Placemark>${title}<ExtendedData>${data.join('')}</ExtendedData>${geometry ? kmlGeometry(geometry) : ''}</Placemark>\n`;
  });

  return kml(placemarks.join(''));
}

/** Points become waypoints and lines tracks. GPX has no polygons. */
export function gpxOf(features) {
  const at = ([longitude, latitude]) => `lat="${latitude}" lon="${longitude}"`;
  const items = features.map(({ geometry: { type, coordinates }, properties }) => {
    const { name = '', ...rest } = properties;
    const more = Object.entries(rest).map(([key, value]) => `<${key}>${escaped(value)}</${key}>`);
    const about = `<name>${escaped(name)}</name><extensions>${more.join('')}</extensions>`;

    return type === 'Point'
      ? `<wpt ${at(coordinates)}>${about}</wpt>\n`
      : `<trk>${about}<trkseg>${coordinates.map((one) => `<trkpt ${at(one)}/>`).join('')}</trkseg></trk>\n`;
  });

  return gpx(items.join(''));
}
