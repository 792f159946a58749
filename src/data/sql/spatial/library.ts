import { library } from '../functions/routine.ts';

export const SPATIAL = library();
