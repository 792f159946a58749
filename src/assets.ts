let base = import.meta.url;

/**
 * Says where a copy of `dist/` is served. Needed only when a bundler has moved `kasugai.js` away
 * from its workers and images.
 */
export function setAssetBase(folder: string): void {
  base = new URL(folder.replace(/\/?$/, '/'), location.href).href;
}

/** The URL of a file in `dist/`. */
export function assetUrl(path: string): string {
  return new URL(path, base).href;
}
