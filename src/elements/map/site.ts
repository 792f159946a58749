/** Reads what the site gave the element: its project and its configuration. */
import { parseConfig, type SiteConfig } from '../../config.ts';
import { KasugaiError, problemOf, type Problem } from '../../errors.ts';
import { MAX_PROJECT_CHARACTERS } from '../../limits.ts';
import { request } from '../../network.ts';
import { splitLines } from '../../project/kasc.ts';
import { resolvePath } from '../../project/paths.ts';
import { readText } from '../../read-text.ts';
import { proxyOf } from '../../services/server.ts';

interface SiteFile {
  text: string;
  /** Where its relative paths start. */
  url: string;
}

export interface Site {
  project: SiteFile;
  /** Names the project in storage: its URL, or the page's path for an inline one. */
  projectKey: string;
  fileName: string;
  config: SiteConfig;
  configUrl: string;
  /** The server's proxy, if there is one. */
  proxy?: string;
  /** With either problem the map opens all the same, without the file. */
  projectProblem?: Problem;
  configProblem?: Problem;
}

type SiteAttributes = Partial<Record<'src' | 'config' | 'server', string>>;

async function readFile(
  element: Element,
  path: string | undefined,
  type: string,
): Promise<SiteFile> {
  if (!path) {
    const script = element.querySelector(`:scope > script[type="${type}"]`);

    return { text: script?.textContent ?? '', url: element.baseURI };
  }

  const url = resolvePath(path, element.baseURI);
  const response = await request({ url, credentials: 'same-origin' }, { cache: 'no-cache' });
  // One character more than a project may have, so that a longer file is refused and not cut.
  const { text } = await readText(response, MAX_PROJECT_CHARACTERS + 1);
  if (/^\s*<(!doctype|html|\?xml)/i.test(text)) {
    throw new KasugaiError('invalidData', {
      en: `${path} is a web page, not the file itself. Check the path.`,
      ja: `${path} はファイルではなく Web ページです。パスを確認してください。`,
    });
  }

  return { text, url: response.url.startsWith('http') ? response.url : element.baseURI };
}

export async function readSite(
  element: Element,
  { src, config, server }: SiteAttributes,
): Promise<Site> {
  if (document.readyState === 'loading') {
    await new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve));
  }

  const site: Site = {
    project: { text: '', url: element.baseURI },
    projectKey:
      src && URL.canParse(src, element.baseURI)
        ? new URL(src, element.baseURI).href
        : location.pathname,
    fileName: /[^/]+\.kasc(?=$|[?#])/i.exec(src ?? '')?.[0] ?? 'project.kasc',
    config: {},
    configUrl: element.baseURI,
  };

  await Promise.all([
    typeof server === 'string' &&
      proxyOf(server, element.baseURI).then((proxy) => (site.proxy = proxy)),
    readFile(element, src, 'text/kasc')
      .then((file) => {
        splitLines(file.text);
        site.project = file;
      })
      .catch((error) => (site.projectProblem = problemOf(error))),
    readFile(element, config, 'application/json')
      .then(({ text, url }) => {
        site.config = text.trim() || config ? parseConfig(text) : {};
        site.configUrl = url;
      })
      .catch((error) => (site.configProblem = problemOf(error))),
  ]);

  return site;
}
