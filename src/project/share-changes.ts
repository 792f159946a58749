/** Overrides as the text that a link carries: deflated JSON in base64url, a dot, and the format's version. */
import * as v from 'valibot';
import { invalidData, KasugaiError } from '../errors.ts';
import { readText } from '../read-text.ts';
import { OverridesSchema, type Overrides } from './overrides.ts';

const MAX_PACKED_CHARACTERS = 6_000;
const MAX_UNPACKED_CHARACTERS = 200_000;
const MAX_CHANGES = 1_000;
const VERSION = '1';

/** The version comes last, so that a cut link lacks it. A mail program may add what followed the link. */
const PACKED = /^([\w-]+)\.(\d+)/;

const damaged = () =>
  invalidData(
    'This link is damaged or cut short, so its layers and settings were not applied. Ask for the whole link.',
    'リンクが途中で切れているか壊れているため、レイヤーなどの設定は反映していません。リンク全体をコピーし直してください。',
  );

const tooLarge = () =>
  new KasugaiError('tooLarge', {
    en: 'This link holds too much, so its layers and settings were not applied.',
    ja: 'リンクの内容が大きすぎるため、レイヤーなどの設定は反映していません。',
  });

/** Undefined if a link could not hold them. */
export async function pack(overrides: Overrides): Promise<string | undefined> {
  const json = JSON.stringify(overrides);
  if (json.length > MAX_UNPACKED_CHARACTERS || overrides.edits.length > MAX_CHANGES)
    return undefined;

  const deflated = new Blob([json]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const packed = `${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}.${VERSION}`;

  return packed.length <= MAX_PACKED_CHARACTERS ? packed : undefined;
}

/** Stops at the limit, however much more the text would inflate to. The format has a checksum. */
async function inflate(base64: string) {
  const binary = atob(base64.replaceAll('-', '+').replaceAll('_', '/'));
  const deflated = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();

  return readText(
    new Response(deflated.pipeThrough(new DecompressionStream('deflate'))),
    MAX_UNPACKED_CHARACTERS,
  );
}

export async function unpack(packed: string): Promise<Overrides> {
  const [whole, base64 = '', version] = PACKED.exec(packed) ?? [];
  if ((whole ?? packed).length > MAX_PACKED_CHARACTERS) throw tooLarge();
  if (!whole) throw damaged();
  if (version !== VERSION) {
    throw new KasugaiError('unsupported', {
      en: 'This link was made by a later version of the map, so its layers and settings were not applied.',
      ja: '新しいバージョンの地図で作られたリンクのため、レイヤーなどの設定は反映していません。',
    });
  }

  const inflated = await inflate(base64).catch(() => undefined);
  if (inflated?.truncated) throw tooLarge();

  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), OverridesSchema), inflated?.text);
  if (!parsed.success) throw damaged();
  if (parsed.output.edits.length > MAX_CHANGES) throw tooLarge();

  return parsed.output;
}
