import { KasugaiError, type Problem } from './errors.ts';
import { RESPONSE_TIMEOUT_MS } from './limits.ts';

/** A URL that may be fetched, and whether the page's cookies go with it. */
export interface Address {
  url: string;
  credentials: 'same-origin' | 'omit';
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
export async function request({ url, credentials }: Address, init: RequestInit = {}) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), RESPONSE_TIMEOUT_MS);
  const signal = AbortSignal.any([timeout.signal, ...(init.signal ? [init.signal] : [])]);
  let response: Response;

  try {
    response = await fetch(url, { ...init, credentials, signal });
  } catch {
    init.signal?.throwIfAborted();
    throw new KasugaiError('network', unreachable(url, timeout.signal.aborted));
  } finally {
    clearTimeout(timer);
  }

  if (!response.ok) {
    void response.body?.cancel();
    throw new HttpError(response.status, url);
  }

  return response;
}
