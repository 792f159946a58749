import type { Request } from 'cesium';
import { RequestScheduler, RequestState, Resource } from './tileset-cesium.ts';

export type ReadFile = (url: string, signal: AbortSignal) => Promise<Blob>;

type Scheduler = { request(request: Request): Promise<unknown> | undefined };

/**
 * Cesium derives every file of a tileset from the resource of its root. With this one, it still
 * decides which to fetch and when, but fetches none itself.
 */
export class TilesetResource extends Resource {
  constructor(
    url: string,
    private readonly read: ReadFile,
  ) {
    super({ url });
  }

  override clone(result: Resource = new TilesetResource(this.url, this.read)): Resource {
    return super.clone(result);
  }

  /** Without `preferBlob`, an image element would fetch it. */
  override fetchImage(options?: Parameters<Resource['fetchImage']>[0]) {
    return super.fetchImage({ ...options, preferBlob: true });
  }

  override fetch(options?: Parameters<Resource['fetch']>[0]) {
    if (this.isDataUri) return super.fetch(options);

    const { url, request } = this;
    const life = new AbortController();
    const requestFunction = async () => {
      const body = await this.read(url, life.signal);
      if (options?.responseType === 'blob') return body;

      return options?.responseType === 'arraybuffer' ? body.arrayBuffer() : body.text();
    };

    const answer = (RequestScheduler as unknown as Scheduler).request(
      Object.assign(request, {
        url,
        state: RequestState.UNISSUED,
        deferred: undefined,
        requestFunction,
        cancelFunction: () => life.abort(),
      }),
    );

    // For an image, Cesium begins to listen only some time after a refusal has come.
    answer?.catch(() => {});

    return answer;
  }
}
