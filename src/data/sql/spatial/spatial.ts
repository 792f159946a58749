/** The spatial functions, which load when a query first names one. */
import { library } from '../functions/routine.ts';
import { CONSTRUCTORS } from './constructors.ts';
import { MEASURES } from './measures.ts';
import { OPERATIONS } from './operations.ts';
import { PREDICATES } from './predicates.ts';
import { TRANSFORM } from './transform.ts';

export const SPATIAL = library(CONSTRUCTORS, MEASURES, OPERATIONS, PREDICATES, {
  st_transform: TRANSFORM,
});
