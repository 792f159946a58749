declare module 'shpjs' {
  import type { LineString, MultiLineString, MultiPoint, Point } from 'geojson';

  /** Of a file that holds no polygons. */
  export function parseShp(
    shp: DataView,
  ): (Point | MultiPoint | LineString | MultiLineString | null)[];
}
