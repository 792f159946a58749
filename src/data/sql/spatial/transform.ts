import proj4 from 'proj4';
import { definitionOfCode, WGS_84_CODES } from '../../readers/crs-codes.ts';
import { figureOf, type Figure } from '../engine/figure.ts';
import { callRoutine, macro, routine } from '../functions/routine.ts';
import { lacking } from '../problems.ts';
import { isLiteral, type Term } from '../translate/term.ts';
import { moved } from '../../geometry/members.ts';

export const LONGITUDE_LATITUDE = 'WGS84';

export function definitionOf(term: Term): string {
  const name = isLiteral(term) ? String(term.read(0)) : '…';
  const code = Number(/^(?:EPSG:)?(\d+)$/i.exec(name)?.[1]);
  const isWgs84 = WGS_84_CODES.includes(code) || /^(OGC:CRS84|WGS ?84)$/i.test(name);
  const definition = isWgs84 ? LONGITUDE_LATITUDE : definitionOfCode(code);
  if (!definition)
    throw lacking(`ST_Transform: ${name}`, "'EPSG:4326', 'EPSG:3857', 'EPSG:6677' …");

  return definition;
}

export const TRANSFORM = macro(2, 4, ([figure, source, target, isEastFirst], program) => {
  // Without it, DuckDB follows each system's own order of axes, which few who write it expect.
  if (!isEastFirst || !isLiteral(isEastFirst) || !isEastFirst.read(0)) {
    throw lacking(
      'ST_Transform(geom, from, to)',
      'ST_Transform(geom, from, to, always_xy := true)',
    );
  }

  const [from, to] = [definitionOf(source!), definitionOf(target!)];
  const converters = { own: proj4(from, to), file: proj4(LONGITUDE_LATITUDE, to) };
  const transform = ({ geometry, system }: Figure) => {
    const converter = system ? converters.file : converters.own;

    return figureOf(
      moved(geometry, (x, y) => (Number.isFinite(x + y) ? converter.forward([x, y]) : [x, y])),
    );
  };

  return callRoutine(
    program,
    `ST_Transform ${from} ${to}`,
    routine('geometry -> geometry', transform),
    [figure!],
  );
});
