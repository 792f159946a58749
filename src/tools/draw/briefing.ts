import type { Workspace } from '../tool.ts';

const MAX_LISTED = 8;
const MAX_NAME_CHARACTERS = 40;

/** Lets the model tell which drawing "the area I drew" is. */
export function drawingsLine({ drawings: { drawn, selected } }: Workspace): string | false {
  const listed = drawn
    .slice(-MAX_LISTED)
    .reverse()
    .map(({ id, name, kind, generatedAt }) => {
      const facts = [kind, `id ${id}`, generatedAt && 'by you', id === selected && 'selected'];

      return `${JSON.stringify(name.slice(0, MAX_NAME_CHARACTERS))} (${facts.filter(Boolean).join(', ')})`;
    });

  return (
    drawn.length > 0 &&
    `Drawn on the map, newest first; in analysis, pick one from layer "drawings" by its id field: ${listed.join(', ')}`
  );
}
