import { atMost } from '../../abort.ts';
import type { Phrase } from '../../language.ts';
import type { Display } from '../../layers/display.ts';
import { SLOW_LOAD_MS } from '../../limits.ts';
import {
  hasLinkFragment,
  isLinkParameter,
  isSamePage,
  shareBaseOf,
  withView,
  writeShareLink,
  type SharedLink,
} from '../../project/share-link.ts';
import type { Store } from '../../project/store.ts';
import type { LinkSite, OpenedLink } from '../../tools/share/link-site.ts';
import { tell, type ToolOutcome, type ToolRequest } from '../bus.ts';
import { linkFor, linkNameOf, noteClosed, wasClosed } from './link-address.ts';
import type { Site } from './site.ts';

/** The link that each map has opened. A reload or another project does not open it again. */
const taken = new WeakMap<Element, string>();

/** Opens what the page's address asks of a map. Fires `change`. */
export class Link extends EventTarget implements LinkSite {
  /** Why the last link could not be opened. */
  problem?: Phrase;
  private last?: OpenedLink;
  private changes?: string;
  private opening = new AbortController();

  constructor(
    private readonly element: HTMLElement,
    private readonly site: Site,
    private readonly store: Store,
    private readonly call: (request: ToolRequest & { signal: AbortSignal }) => Promise<ToolOutcome>,
  ) {
    super();
  }

  get page(): string {
    return location.href;
  }

  /** Only a site with several has to say which. */
  private get project(): string | undefined {
    return this.element.hasAttribute('projects') ? this.site.projectId : undefined;
  }

  get opened(): OpenedLink | undefined {
    return this.store.state.lent && this.last;
  }

  show(opened?: OpenedLink): void {
    this.last = opened;
    if (opened) noteClosed(!this.opened);
    this.dispatchEvent(new Event('change'));
  }

  /** Withdraws the cards of a link that is still opening. */
  stop(): void {
    this.opening.abort();
    this.opening = new AbortController();
  }

  base(): { base: URL; dropped: string[] } {
    const { config, configUrl } = this.site;
    const page = new URL(location.href);
    const canonical = document.querySelector<HTMLLinkElement>('link[rel~="canonical"]')?.href;
    const base = shareBaseOf(page.href, config.shareBase, configUrl, canonical);
    const parts = { ...this.identity(), ...(!isSamePage(base, page) && { map: undefined }) };
    const dropped = [...page.searchParams.keys()].filter(
      (name) => !config.shareBase && !base.searchParams.has(name) && !isLinkParameter(name),
    );

    return { base: new URL(writeShareLink(base, parts)), dropped };
  }

  /**
   * Follows the address until `signal` aborts. Resolves when the map may be drawn: all that needs
   * no card is in its state.
   */
  async follow(display: Display, signal: AbortSignal): Promise<void> {
    const link = linkFor(this.element);
    const isNew = taken.get(this.element) !== JSON.stringify(link) && !wasClosed();
    const asksSomething = ['pose', 'changes', 'kasc'].some((key) => key in link);
    const isForProject =
      !!link.kasc || !link.project || !this.project || link.project === this.project;

    signal.addEventListener('abort', () => this.stop());
    addEventListener('hashchange', () => this.onHashChange(), { signal });
    display.addEventListener('camera-rest', () => this.keep(display), { signal });
    this.store.addEventListener('change', () => this.keep(display), { signal });
    this.store.addEventListener('change', () => this.last && noteClosed(!this.opened), { signal });
    // A project that could not be read may be tried again.
    if (!this.site.projectProblem) this.markTaken();
    if (!isNew) this.keep(display);
    if (!isNew || !isForProject || !asksSomething) return;

    const waiting = new AbortController();
    const shown = new Promise<void>((resolve) => {
      const options = { capture: true, signal: waiting.signal };

      this.element.addEventListener('kasugai-permission', () => resolve(), options);
      // The camera follows the state within the same task.
      this.addEventListener('change', () => setTimeout(resolve), options);
      void this.open(location.href, link, 0);
    });

    await atMost(SLOW_LOAD_MS, shown);
    waiting.abort();
  }

  private markTaken() {
    taken.set(this.element, JSON.stringify(linkFor(this.element)));
  }

  private identity(): SharedLink {
    const file = this.opened?.file;
    const kasc = file && file !== this.store.site ? file.baseUrl : undefined;

    return { kasc, project: kasc ? undefined : this.project, map: linkNameOf(this.element) };
  }

  private onHashChange() {
    const link = linkFor(this.element);
    if (!hasLinkFragment(new URL(location.href)) || Object.keys(link).length === 0) return;

    this.markTaken();
    if (link.changes !== this.changes || link.pose === null) void this.open(location.href, link);
    else void this.open(writeShareLink(new URL('?', location.href), { pose: link.pose }));
  }

  /** With no `link`, the URL only moves the camera, and an earlier link goes on opening. */
  private async open(url: string, link?: SharedLink, seconds?: number) {
    const { last } = this;

    if (link) {
      this.stop();
      this.changes = link.changes;
      // The message about the last link goes, so that this one's shows even if that was dismissed.
      if (last) this.show(undefined);
    }

    const { signal } = this.opening;
    const { result, caption } = await this.call({
      name: 'openLink',
      args: { url, seconds },
      signal,
    });

    this.problem = result.ok || result.error.code === 'aborted' ? undefined : caption;
    this.show(this.last ?? last);
    if (!result.ok && this.problem) tell(this.element, 'kasugai-error', result.error);
  }

  private keep({ view: { pose } }: Display) {
    if (this.element.getAttribute('address') !== 'sync') return;

    const changes = this.opened && this.changes;
    const url = withView(new URL(location.href), { ...this.identity(), pose, changes });

    if (url !== location.href) history.replaceState(history.state, '', url);
    this.markTaken();
  }
}
