const MAX_BYTES_PER_CHARACTER = 4;
/** No byte under this is ever part of a longer character, in UTF-8 or in Shift_JIS. */
const FIRST_TRAILING_BYTE = 0x40;

/** The start of a response as text, in whichever Japanese encoding. The rest is not downloaded. */
export async function readText(response: Response, maxCharacters: number) {
  const decoder = import('./decode.ts');
  const chunks: BlobPart[] = [];
  const reader = response.body?.getReader();
  let size = 0;
  let isWhole = !reader;

  while (reader && !isWhole && size <= maxCharacters * MAX_BYTES_PER_CHARACTER) {
    const { done, value } = await reader.read();

    if (value) chunks.push(value);
    size += value?.length ?? 0;
    isWhole = done;
  }
  void reader?.cancel();

  const bytes = new Uint8Array(await new Blob(chunks).arrayBuffer());
  const end = isWhole
    ? size
    : bytes.findLastIndex((byte) => byte < FIRST_TRAILING_BYTE) + 1 || size;
  const start = bytes.subarray(0, end);
  const text = (await decoder).decoderFor(start).decode(start);

  return { text: text.slice(0, maxCharacters), truncated: !isWhole || text.length > maxCharacters };
}
