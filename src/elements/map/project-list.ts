/** Reads `projects.json`: a workspace's `{id, title}` entries, or a delivered set's `{dir, kasc, title}`. */
import * as v from 'valibot';
import { invalidData } from '../../errors.ts';

export const DEFAULT_ID = 'default';
const FILE_NAME = 'kasugai_canvas.kasc';
const ID = /^(?!\.)[\w.-]{1,128}$/;

export interface ProjectEntry {
  id: string;
  title?: string;
  /** Undefined for the project that is written in the page. */
  url?: string;
}

const optionalText = v.fallback(v.optional(v.pipe(v.string(), v.trim())), undefined);
const EntrySchema = v.fallback(
  v.object({
    id: v.fallback(v.optional(v.pipe(v.union([v.string(), v.number()]), v.transform(String))), ''),
    title: optionalText,
    dir: optionalText,
    kasc: optionalText,
    external: v.optional(v.unknown()),
  }),
  {},
);

/** The project in the folder of that name, beside the list. */
export function entryAt(id: string, listUrl: string): ProjectEntry | undefined {
  return ID.test(id) ? { id, url: new URL(`${id}/${FILE_NAME}`, listUrl).href } : undefined;
}

function entryOf(given: v.InferOutput<typeof EntrySchema>, listUrl: string, taken: Set<string>) {
  const { id, dir = '', kasc, external } = given;
  // A local server lists a file from elsewhere by its path on the disk, and serves it by its id.
  if (external || !(dir || kasc)) return entryAt(id ?? '', listUrl);

  const folders = dir.split(/[/\\]/).filter((part) => part && part !== '.');
  const parts = [...folders, ...(kasc || FILE_NAME).split(/[/\\]/)];
  const path = /^https?:/.test(kasc ?? '') ? kasc! : parts.map(encodeURIComponent).join('/');
  const stem = parts.at(-1)!.replace(/\.kasc$/i, '');
  const free = [id, folders.at(-1), stem, parts.join('-')].find((one) => one && !taken.has(one));

  return free && URL.canParse(path, listUrl)
    ? { id: free, url: new URL(path, listUrl).href }
    : undefined;
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '[]');
  } catch {
    return undefined;
  }
}

export function parseProjectList(text: string, listUrl: string): ProjectEntry[] {
  const list = v.safeParse(v.array(EntrySchema), jsonIn(text));
  const taken = new Set<string>();
  if (!list.success) {
    throw invalidData(
      'The list of projects is not a JSON array such as [{"id": "flood", "title": "Flood map"}].',
      'プロジェクトの一覧が、[{"id": "flood", "title": "洪水マップ"}] のような JSON の配列になっていません。',
    );
  }

  return list.output.flatMap((given, place) => {
    const entry = entryOf(given, listUrl, taken);
    if (!entry || taken.has(entry.id)) {
      console.warn(
        `projects.json: entry ${place + 1} is left out. It needs an id of its own, of ASCII letters, digits, "-", "_" and ".", or "dir" and "kasc".`,
      );

      return [];
    }

    taken.add(entry.id);

    return { ...entry, title: given.title || undefined };
  });
}

/** The title in a `project.json`. */
export function titleIn(text: string): string | undefined {
  return v.parse(EntrySchema, jsonIn(text)).title || undefined;
}
