/** Tells the host page what happens on the map, as DOM events. */
import { basemapOf, layersOf, projectOf } from '../../project/state.ts';
import { cameraOf } from '../../tools/camera.ts';
import { tell } from '../bus.ts';
import type { Session } from './session.ts';

export function announce(element: HTMLElement, session: Session): void {
  const { site, store, layers, display } = session;
  const reported = new WeakSet<object>();

  const layersChanged = () => {
    for (const item of [...layersOf(store.state), basemapOf(store.state)]) {
      const status = layers.status(item);
      if (status.status !== 'failed' || item.source.kind === 'unsupported' || reported.has(status))
        continue;

      reported.add(status);
      tell(element, 'kasugai-error', {
        code: status.problem.code,
        message: status.problem.en,
        layerId: item.id,
      });
    }
    tell(element, 'kasugai-layers-changed', null);
  };

  store.addEventListener('change', layersChanged);
  layers.addEventListener('change', layersChanged);
  display.addEventListener('camera-rest', () => {
    tell(element, 'kasugai-camera-changed', cameraOf(session.workspace));
  });
  display.addEventListener('highlight', () => tell(element, 'kasugai-highlight', null));
  display.addEventListener('select', () => {
    const { layer, feature } = display.selection ?? {};
    const properties = structuredClone(feature?.properties ?? {});

    tell(
      element,
      'kasugai-select',
      layer && feature ? { layerId: layer.id, index: feature.index, properties } : null,
    );
  });

  // A visitor's screen does not list bad lines, so an editor finds them in the console.
  const { title, diagnostics } = projectOf(store.state);
  for (const { line, message } of diagnostics) {
    console.warn(`${site.fileName}:${line}: ${message.en}`);
  }
  for (const problem of [site.projectProblem, site.configProblem]) {
    if (problem) tell(element, 'kasugai-error', { code: problem.code, message: problem.en });
  }
  tell(element, 'kasugai-project-changed', {
    projectId: site.projectId,
    projectKey: site.projectKey,
    title,
  });
}
