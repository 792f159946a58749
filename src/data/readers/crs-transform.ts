import proj4 from 'proj4';
import type { ToLonLat } from '../geometry/vertices.ts';
import { TOKYO_DATUM } from './crs-codes.ts';

/** The library's kinds of datum for which it has the parameters of a shift, be it zero. */
const SHIFTED_DATUM_TYPES = [1, 2, 4];
const NOT_A_MAP = ['geocent', 'identity'];

type Projection = InstanceType<typeof proj4.Proj> & {
  projName: string;
  datumCode?: string;
  datum: { datum_type: number };
};

const projectionFor = (definition: string | object) =>
  new proj4.Proj(definition as string) as Projection;

/** The conversion, or what stands in its way. `datum` is what the caller knows of the datum. */
export function transformOf(
  definition: string | object,
  datum?: 'world' | 'tokyo',
): ToLonLat | 'unknownSystem' | 'unknownDatum' {
  let source: Projection;

  try {
    source = projectionFor(definition);
  } catch {
    return 'unknownSystem';
  }
  if (NOT_A_MAP.includes(source.projName)) return 'unknownSystem';

  if (datum === 'tokyo') source.datum = projectionFor(`+proj=longlat ${TOKYO_DATUM}`).datum;
  else if (!datum && !SHIFTED_DATUM_TYPES.includes(source.datum.datum_type)) return 'unknownDatum';

  const converter = proj4(source, 'WGS84');

  // The library throws for what is not finite, and gives NaN for what is off its map.
  return (x, y) => {
    const [longitude, latitude] = Number.isFinite(x + y) ? converter.forward([x, y]) : [NaN, NaN];

    return Number.isNaN(longitude + latitude) ? [Infinity, Infinity] : [longitude, latitude];
  };
}
