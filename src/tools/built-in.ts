import { analysisTools } from './analysis/tools.ts';
import { basemapTools } from './basemaps.ts';
import { cameraTools } from './camera.ts';
import { dataTools } from './data.ts';
import { fileTools } from './files.ts';
import { setLayerFilter } from './filter.ts';
import { layerTools } from './layers.ts';
import { showPlace } from './place.ts';
import { projectTools } from './project.ts';
import { searchTools } from './search.ts';
import { stylingTools } from './styling.ts';
import { systemTools } from './system.ts';

export const BUILT_IN_TOOLS = [
  ...cameraTools,
  ...layerTools,
  setLayerFilter,
  ...stylingTools,
  ...projectTools,
  ...basemapTools,
  ...searchTools,
  showPlace,
  ...analysisTools,
  ...dataTools,
  ...fileTools,
  ...systemTools,
];
