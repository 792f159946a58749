import { basemapTools } from './basemaps.ts';
import { cameraTools } from './camera.ts';
import { dataTools } from './data.ts';
import { layerTools } from './layers.ts';
import { projectTools } from './project.ts';
import { searchTools } from './search.ts';
import { systemTools } from './system.ts';

export const BUILT_IN_TOOLS = [
  ...cameraTools,
  ...layerTools,
  ...projectTools,
  ...basemapTools,
  ...searchTools,
  ...dataTools,
  ...systemTools,
];
