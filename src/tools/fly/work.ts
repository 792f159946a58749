export { flyRoute } from './fly-route.ts';
export { pause, play, resume, seek, startFree, stop } from './playing.ts';
export { configure } from './settings.ts';
export { add, exportRoute, importRoute, list, remove } from './storing.ts';
