export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export async function blobOf(chunks: Chunks): Promise<Blob> {
  const all: BlobPart[] = [];

  for await (const chunk of chunks) all.push(chunk as BlobPart);

  return new Blob(all);
}

export async function bytesOf(chunks: Chunks): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await blobOf(chunks)).arrayBuffer());
}
