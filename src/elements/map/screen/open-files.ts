import { layersOf } from '../../../project/state.ts';
import { planFiles } from './file-plan.ts';
import type { Ui } from './ui.ts';

/** Adds the files one after another. One that fails leaves the rest; Cancel stops them all. */
export async function openFiles(ui: Ui, files: File[]): Promise<void> {
  const { session } = ui;
  const { layers, project, refusals } = planFiles(files, ui.mode === 'author');
  const added: string[] = [];

  ui.clearReports();
  for (const refusal of refusals) {
    ui.report({ kind: 'failure', text: (_, language) => refusal[language] });
  }
  if (project) ui.dock({ part: 'inspector', file: project });

  for (const args of layers) {
    const { result, caption } = await session.call({ name: 'addFile', args }, 'user');

    if (result.ok) added.push(...(result.layers as { id: string }[]).map(({ id }) => id));
    else if (result.error.code === 'aborted') break;
    else {
      ui.report({
        kind: 'failure',
        text: (text, language) => `${text.fileFailed(args.file.name)} ${caption[language]}`,
      });
    }
  }

  const present = layersOf(session.store.state).filter(({ id }) => added.includes(id));
  const placed = present.find((layer) => session.layers.extent(layer));
  const doubtful = present.find(
    (layer) =>
      session.layers.info(layer)?.unplacedCount || session.layers.warnings(layer).length > 0,
  );
  if (present.length === 0) return;

  ui.report({ kind: 'done', text: (text) => text.added(present.map(({ title }) => title)) });
  if (doubtful) ui.unfold({ layerId: doubtful.id });
  if (placed) await session.call({ name: 'focusLayer', args: { name: placed.id } }, 'user');
}
