/** Reads `hazards=` and `status=`. */
import { hazardsIn } from '../hazard-words.ts';
import { HAZARDS, type ShelterColumns } from '../shelter.ts';
import type { OptionReader } from './option-reader.ts';

const EXPECTED = {
  en: `columns between commas, each alone or as in flood+tsunami:column (${HAZARDS.join(', ')})`,
  ja: `「列名」または「flood+tsunami:列名」（${HAZARDS.join('、')}）をカンマで区切った形`,
};

/** `column`, or `flood+tsunami:column`. Undefined if what stands before the colon is no hazard. */
function itemOf(text: string): ShelterColumns['hazards'][number] | undefined {
  const [, names, column] = /^(.*?)[:：](.*)$/s.exec(text) ?? [];
  if (column === undefined) return { column: text, serves: hazardsIn(text) };

  const named = names!.split(/[+＋]/).map(hazardsIn);
  const isValid = column.trim() && named.every((hazards) => hazards.length > 0);

  return isValid ? { column: column.trim(), serves: named.flat() } : undefined;
}

export function shelterColumns(read: OptionReader): ShelterColumns | undefined {
  const status = read.text('status');
  if (!status && !read.text('hazards')) return undefined;

  const hazards = read.read(['hazards'], EXPECTED, (text) => {
    // Not at "、", which the national data has within a column's name.
    const names = text.split(/[,，]/).map((name) => name.trim());
    const items = names.filter(Boolean).map(itemOf);

    return items.every((item) => !!item) ? items : undefined;
  });

  return { hazards: hazards ?? [], status };
}
