import type { Phrase } from '../../language.ts';
import type { ProjectState } from '../../project/state.ts';

/** A link that has changed the map. */
export interface OpenedLink {
  /** The site's file, or the one that the link names. */
  file: ProjectState;
  /** What it has done to the site's layers, and what it asked for and did not get. */
  notes: Phrase[];
}

/** The map's side of the page's address. */
export interface LinkSite {
  /** The page's URL. */
  readonly page: string;
  /** Undefined again once its changes have been taken back. */
  readonly opened?: OpenedLink;
  show(opened: OpenedLink): void;
  /** A link to this map with no view, and the page's parameters that it leaves out. */
  base(): { base: URL; dropped: string[] };
}
