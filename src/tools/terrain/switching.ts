import { untilAborted } from '../../abort.ts';
import { KasugaiError } from '../../errors.ts';
import { findName } from '../../names.ts';
import { withScene } from '../../project/scene.ts';
import type { TerrainSource } from '../../project/terrain.ts';
import type { ToolContext } from '../tool.ts';

const namesOf = ({ id, title }: TerrainSource) => [id, title.en, title.ja];

function findSource(name: string, sources: TerrainSource[]): TerrainSource {
  const found = findName({ en: 'terrain', ja: '地形' }, name, sources.flatMap(namesOf));

  return sources.find((source) => namesOf(source).includes(found))!;
}

/** Terrain that fails stays switched on, so that its controls show the reason and a retry. */
export async function switchTerrain(
  { enabled, source }: { enabled: boolean; source?: string },
  context: ToolContext,
) {
  const { ground, display, signal } = context;
  const named = source === undefined ? undefined : findSource(source, ground.inUse.sources);
  // A project that opens with no terrain has it only by a choice of source.
  const chosen = named ?? (enabled && ground.inUse.opensFlat ? ground.inUse.source : undefined);

  context.update(withScene({ terrain: enabled, ...(chosen && { terrainSource: chosen.id }) }));
  ground.retry();
  await ground.heights([display.view.pose], { signal });
  await untilAborted(display.view.idle(), signal);

  const { problem, inUse } = ground;
  if (problem) {
    throw new KasugaiError(problem.code, {
      en: `The terrain could not be loaded, so the ground is flat. ${problem.en}`,
      ja: `地形を読み込めないため、地面を平らに表示しています。${problem.ja}`,
    });
  }

  return { enabled: inUse.isOn, source: inUse.source.id };
}
