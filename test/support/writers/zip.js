import { zipSync } from 'fflate';

/** A ZIP file of texts or bytes, by path. */
export function zipOf(files, options) {
  const members = Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]);

  return Buffer.from(zipSync(Object.fromEntries(members), options));
}
