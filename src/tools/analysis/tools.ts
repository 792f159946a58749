import { chartTools } from './chart.ts';
import { hereTools } from './here.ts';
import { locationTools } from './location.ts';
import { overlayTools } from './overlay.ts';
import { queryTools } from './query.ts';
import { reportTools } from './report.ts';

export const analysisTools = [
  ...hereTools,
  ...queryTools,
  ...locationTools,
  ...overlayTools,
  ...chartTools,
  ...reportTools,
];
