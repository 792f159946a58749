/** Keeps a link's state from naming any URL that the user has not agreed to. */
import { KasugaiError } from '../../errors.ts';
import { allUrlsOf, type Line } from '../../project/model.ts';
import { readProject } from '../../project/read-project.ts';
import type { ProjectState } from '../../project/state.ts';
import type { ToolContext } from '../tool.ts';

const isHttp = (url: string) => /^https?:/.test(url);

export class Clearing {
  private readonly allowed = new Set<string>();

  /** `fileUrl`: of the project's file, whose origin the site or the user has chosen. */
  constructor(
    private readonly context: ToolContext,
    fileUrl: string,
  ) {
    this.allow(fileUrl);
  }

  private allow(url: string) {
    for (const origin of this.context.layers.policy.originsOf(url)) this.allowed.add(origin);
  }

  /** Those that need a card, or that no card could allow. */
  private openUrls(lines: readonly Line[], baseUrl: string): string[] {
    const { policy } = this.context.layers;

    return allUrlsOf(readProject(lines, baseUrl)).filter(
      (url) => !isHttp(url) || policy.newOrigins([url]).some((origin) => !this.allowed.has(origin)),
    );
  }

  /** Shows one card for all the new origins of a state, if it has any. */
  async ask({ lines, baseUrl }: ProjectState): Promise<void> {
    const urls = this.openUrls(lines, baseUrl).filter(isHttp);

    if (await isAllowed(this.context.contact(urls))) urls.forEach((url) => this.allow(url));
  }

  /** The state with each line that names such a URL as the site wrote it, or else without it. */
  confine(state: ProjectState): ProjectState {
    const { baseUrl } = state;
    const own = new Map(this.context.store.site.lines.map((line) => [line.id, line]));
    const lines = state.lines.flatMap((line) =>
      this.openUrls([line], baseUrl).length === 0 ? line : (own.get(line.id) ?? []),
    );

    return { ...state, lines };
  }
}

/** Rejects only if the call was stopped. */
export function isAllowed(permission: Promise<unknown>): Promise<boolean> {
  return permission.then(
    () => true,
    (error: unknown) =>
      error instanceof KasugaiError && error.problem.code === 'denied'
        ? false
        : Promise.reject(error as Error),
  );
}
