/** The lines that name a file other than a layer's: `info`, `legend` and `bookmark`. */
import { invalidData } from '../errors.ts';
import type { Declaration } from './kasc.ts';
import { resolvePath } from './paths.ts';

export interface LinkedFile {
  type: 'info' | 'legend' | 'bookmark';
  /** Empty if the line has only a URL. */
  title: string;
  url: string;
  /** For bookmarks whose coordinate system cannot be told. */
  crs?: string;
}

/** A later line for the same file takes the place of an earlier one. */
export function withLinkedFile(files: LinkedFile[], line: Declaration, baseUrl: string) {
  const type = line.type as LinkedFile['type'];
  const path = line.values[0] ?? line.title;
  if (!path) {
    throw invalidData(
      `The URL is missing. Write "${type}: URL" or "${type}: title | URL".`,
      `URL がありません。「${type}: URL」または「${type}: タイトル | URL」の形で書きます。`,
    );
  }

  const url = resolvePath(path, baseUrl);
  const title = line.values[0] ? line.title : '';
  const others = files.filter((file) => file.type !== type || file.url !== url);

  return line.on ? [...others, { type, title, url, crs: line.options.get('crs') }] : others;
}
