/** The order in which layers are listed, and the moves that change it by one step. */
import type { Layer } from '../../../project/model.ts';

export type Side = 'above' | 'below';

const groupKey = ({ id, group, exclusive }: Layer) =>
  group ? `${group}${exclusive ? '//' : '/'}` : id;

/** Each group, whole and at its first line's place, and each layer that is in none. */
export function groupsOf(layers: Layer[]): Map<string, Layer[]> {
  const groups = new Map<string, Layer[]>();
  for (const layer of layers)
    groups.set(groupKey(layer), [...(groups.get(groupKey(layer)) ?? []), layer]);

  return groups;
}

/** Features are always drawn over tiles, so a layer moves among those of its own kind. */
export function peersOf(layers: Layer[], { source }: Layer): Layer[] {
  return [...groupsOf(layers).values()].flat().filter((one) => one.source.kind === source.kind);
}

function placed<Item>(list: Item[], item: Item, side: Side, other: Item): Item[] {
  const rest = list.filter((one) => one !== item);

  return rest.toSpliced(rest.indexOf(other) + Number(side === 'below'), 0, item);
}

/**
 * The arguments of `moveLayer` that list a layer on that side of its neighbour, and draw the layers
 * as they are listed. Between groups, a layer takes its own along and passes the other whole.
 */
export function movesPast(layers: Layer[], layer: Layer, side: Side, neighbour: Layer) {
  const groups = [...groupsOf(layers).values()];
  const [own, other] = [layer, neighbour].map((one) => groups.find((all) => all.includes(one))!);
  const wanted =
    own === other
      ? placed(groups.flat(), layer, side, neighbour)
      : placed(groups, own!, side, other!).flat();
  const moves: ({ name: string } & Partial<Record<Side, string>>)[] = [];
  let lines = layers.filter((one) => one !== layer);

  for (const [place, one] of wanted.filter((one) => one !== layer).entries()) {
    const present = lines[place]!;
    if (one === present) continue;

    moves.push({ name: one.id, above: present.id });
    lines = placed(lines, one, 'above', present);
  }

  const anchor = wanted[wanted.indexOf(layer) + (side === 'above' ? 1 : -1)]!;

  return [...moves, { name: layer.id, [side]: anchor.id }];
}
