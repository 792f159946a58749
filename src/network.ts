import { KasugaiError, type Problem } from './errors.ts';
import { RESPONSE_TIMEOUT_MS } from './limits.ts';

/** A URL that may be fetched, and whether the page's cookies go with it. */
export interface Address {
  url: string;
  credentials: 'same-origin' | 'omit';
  /** A redirect is refused. Browsers do not say where one leads until it has been followed. */
  confined?: boolean;
}

/** A server's answer with a status other than 2xx. */
export class HttpError extends KasugaiError {
  constructor(
    readonly status: number,
    url: string,
  ) {
    const missing = status === 404 || status === 410;

    super('http', {
      en: `${missing ? 'There is no file at' : 'The server refused'} ${shown(url)} (HTTP ${status}).`,
      ja: `${missing ? 'ファイルが見つかりません' : 'サーバーがエラーを返しました'}（HTTP ${status}）：${shown(url)}`,
    });
  }
}

/** A URL without its query, which may hold a key. */
function shown(url: string): string {
  return url.replace(/[?#].*/s, '');
}

function unreachable(url: string, timedOut: boolean): Problem {
  const host = new URL(url).host || shown(url);

  return {
    code: 'network',
    en: timedOut
      ? `${host} did not answer in time.`
      : `Could not reach ${host}. The network may be down, or the server does not allow this page to read it (CORS).`,
    ja: timedOut
      ? `${host} から応答がありません。`
      : `${host} に接続できません。通信できない状態か、このページからの読み込みが許可されていません（CORS）。`,
  };
}

/** Fetches an address. Anything but a 2xx answer is an error that names the cause. */
export async function request({ url, credentials, confined }: Address, init: RequestInit = {}) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), RESPONSE_TIMEOUT_MS);
  const signal = AbortSignal.any([timeout.signal, ...(init.signal ? [init.signal] : [])]);
  let response: Response;

  try {
    response = await fetch(url, {
      ...init,
      credentials,
      signal,
      redirect: confined ? 'manual' : 'follow',
    });
  } catch {
    init.signal?.throwIfAborted();
    throw new KasugaiError('network', unreachable(url, timeout.signal.aborted));
  } finally {
    clearTimeout(timer);
  }

  if (response.type === 'opaqueredirect') {
    throw new KasugaiError('denied', {
      en: `${shown(url)} redirects, perhaps to another site. Give the address that it leads to.`,
      ja: `${shown(url)} は別の場所へ転送されます。転送先の URL を指定してください。`,
    });
  }
  if (!response.ok) {
    void response.body?.cancel();
    throw new HttpError(response.status, url);
  }

  return response;
}

/** Which origins an untrusted caller may contact unasked, and which URLs get the page's cookies. */
export class NetworkPolicy {
  private readonly known = new Set<string>();
  private readonly trusted = new Set<string>();

  /** `siteUrls`: the built-in services, and what the site's own files name as the site served them. */
  constructor(siteUrls: readonly string[]) {
    for (const url of siteUrls) {
      this.known.add(new URL(url).origin);
      this.trust(url);
    }
  }

  /** Notes that the site or the user chose this URL. Its origin does not become known. */
  trust(url: string): void {
    this.trusted.add(url);
  }

  address(url: string): Address {
    return this.trusted.has(url) ? { url, credentials: 'same-origin' } : this.untrustedAddress(url);
  }

  /** A known origin is contacted unasked, so its open redirect must not be a way to any other. */
  untrustedAddress(url: string): Address {
    return { url, credentials: 'omit', confined: this.known.has(new URL(url).origin) };
  }

  /** The origins among `urls` that need the user's consent. Anything but HTTP is refused. */
  newOrigins(urls: readonly string[]): string[] {
    const other = urls.map((url) => new URL(url).protocol).find((name) => !/^https?:$/.test(name));
    if (other) {
      throw new KasugaiError('invalidArguments', {
        en: `Only http and https URLs are allowed here, not "${other}".`,
        ja: `使える URL は http と https だけです（「${other}」は使えません）。`,
      });
    }

    const origins = new Set(urls.map((url) => new URL(url).origin));

    return [...origins].filter((origin) => !this.known.has(origin));
  }
}
