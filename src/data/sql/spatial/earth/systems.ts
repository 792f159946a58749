/**
 * Coordinate systems in a query over layers. A geometry stays in longitude and latitude, so that it is
 * measured and drawn rightly. The system that it is given decides only how its coordinates read.
 */
import type { Position } from 'geojson';
import proj4 from 'proj4';
import { moved } from '../../../geometry/members.ts';
import { figureOf, type Figure } from '../../engine/figure.ts';
import { callRoutine, macro, routine, type Routine } from '../../functions/routine.ts';
import { lacking } from '../../problems.ts';
import type { Program } from '../../translate/program.ts';
import { isLiteral, type Term } from '../../translate/term.ts';
import { CONSTRUCTORS, parse } from '../constructors.ts';
import { MEASURES } from '../measures.ts';
import { definitionOf, LONGITUDE_LATITUDE } from '../transform.ts';
import { onEarth } from './placed.ts';

/** How PostGIS's text says that it is in longitude and latitude. */
const WGS_84_PREFIX = /^\s*SRID=4326;/i;

export function flipped({ geometry, system }: Figure): Figure {
  if (typeof system === 'function')
    throw lacking('ST_FlipCoordinates(ST_Transform(…))', 'ST_X / ST_Y');

  return figureOf(
    moved(geometry, (x, y) => [y, x]),
    system === 'flipped' ? 'geographic' : 'flipped',
  );
}

/** `source` is the system of coordinates that the query wrote. A layer's own are known. */
function transformed(program: Program, term: Term, source: Term | undefined, target: Term): Term {
  const [from, to] = [source ? definitionOf(source) : LONGITUDE_LATITUDE, definitionOf(target)];
  const [reading, writing] = [proj4(from, LONGITUDE_LATITUDE), proj4(LONGITUDE_LATITUDE, to)];
  const system =
    to === LONGITUDE_LATITUDE ? 'geographic' : (position: Position) => writing.forward(position);

  const transform = (figure: Figure): Figure => {
    const isKnown = from === LONGITUDE_LATITUDE || (figure.system ?? 'flipped') !== 'flipped';
    const known = onEarth(
      isKnown
        ? figure
        : figureOf(
            moved(figure.geometry, (x, y) =>
              Number.isFinite(x + y) ? reading.forward([x, y]) : [x, y],
            ),
          ),
    );

    return { geometry: known.geometry, box: known.box, source: known.source, system };
  };

  return callRoutine(
    program,
    `ST_Transform ${from} ${to}`,
    routine('geometry -> geometry', transform),
    [term],
  );
}

/** PostGIS's constructors take a system's code after their other arguments. */
function constructing(name: string, count: number, meaning: Routine) {
  return macro(count, count + 1, (args, program) => {
    const code = args[count];
    const first = args[0]!;
    const term =
      first.type === 'geometry' && count === 1
        ? first
        : callRoutine(program, name, meaning, args.slice(0, count));

    return code ? transformed(program, term, code, code) : term;
  });
}

function asAsked(meaning: Routine): Routine {
  const run = (figure: Figure) => {
    const { system } = figure;
    const shown =
      typeof system === 'function'
        ? figureOf(moved(figure.geometry, (x, y) => system([x, y])))
        : figure;

    return meaning.run(shown as never);
  };

  return { ...meaning, run };
}

export const SYSTEMS = {
  st_transform: macro(2, 4, ([term, ...others], program) => {
    const systems = others.filter((other) => other.type !== 'boolean' || !isLiteral(other));

    return transformed(program, term!, systems.at(-2), systems.at(-1) ?? term!);
  }),
  st_setsrid: macro(2, 2, ([term, code], program) => transformed(program, term!, code, code!)),
  st_flipcoordinates: routine('geometry -> geometry', flipped),

  'st_geomfromtext st_geogfromtext st_geographyfromtext st_geomfromewkt geography': constructing(
    'ST_GeomFromText',
    1,
    routine('text -> geometry', (text: string) => parse(text.replace(WGS_84_PREFIX, ''))),
  ),
  st_makeenvelope: constructing('ST_MakeEnvelope', 4, CONSTRUCTORS.st_makeenvelope),
  st_point: constructing('ST_Point', 2, CONSTRUCTORS['st_point st_point2d st_makepoint']),

  st_x: asAsked(MEASURES['st_x x']),
  st_y: asAsked(MEASURES['st_y y']),
  st_xmin: asAsked(MEASURES.st_xmin),
  st_ymin: asAsked(MEASURES.st_ymin),
  st_xmax: asAsked(MEASURES.st_xmax),
  st_ymax: asAsked(MEASURES.st_ymax),
  st_astext: asAsked(CONSTRUCTORS.st_astext),
  st_asgeojson: asAsked(CONSTRUCTORS.st_asgeojson),
};
