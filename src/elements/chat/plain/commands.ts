import { KasugaiError } from '../../../errors.ts';
import type { Phrase } from '../../../language.ts';
import type { Notices } from '../../bus.ts';
import type { Recorder } from '../recorder.ts';
import { COMMAND_HELP, PHRASES } from './phrases.ts';
import { search } from './search.ts';

/** About a metre. */
const DEGREE_DECIMALS = 5;

type Name = keyof typeof COMMAND_HELP;
type Camera = Notices['kasugai-camera-changed'];

function misuse(name: Name): never {
  throw new KasugaiError('invalidArguments', PHRASES.usage(COMMAND_HELP[name].term));
}

function list(recorder: Recorder, rows: { title: string; on: boolean }[], whenEmpty: Phrase) {
  if (rows.length > 0) recorder.add({ type: 'states', rows });
  else recorder.say(whenEmpty);
}

const COMMANDS: Record<Name, (rest: string, recorder: Recorder) => Promise<void> | void> = {
  search: (words, recorder) => search(words || misuse('search'), recorder),

  async layers(_, recorder) {
    type Listed = { layers: { title: string; visible: boolean }[] };
    const { layers } = await recorder.read<Listed>('listLayers', {});
    const rows = layers.map(({ title, visible }) => ({ title, on: visible }));

    list(recorder, rows, PHRASES.noLayers);
  },

  layer(rest, recorder) {
    const [state, name] = firstWord(rest);
    if (!name || (state !== 'on' && state !== 'off')) misuse('layer');

    return recorder.act('setLayerVisible', { name, visible: state === 'on' });
  },

  async basemaps(_, recorder) {
    type Listed = { basemaps: { title: string; selected: boolean }[] };
    const { basemaps } = await recorder.read<Listed>('listBasemaps', {});
    const rows = basemaps.map(({ title, selected }) => ({ title, on: selected }));

    list(recorder, rows, PHRASES.noBasemaps);
  },

  basemap: (name, recorder) => recorder.act('setBasemap', { name: name || misuse('basemap') }),

  fly(rest, recorder) {
    // A Japanese keyboard gives these for the minus sign, the point and the comma.
    const typed = rest.normalize('NFKC').replace(/[ー−]/g, '-').replaceAll('。', '.');
    const numbers = (typed.match(/[^\s,、]+/g) ?? []).map(Number);
    const [latitude, longitude, height, ...extra] = numbers;
    if (longitude === undefined || extra.length > 0 || !numbers.every(Number.isFinite))
      misuse('fly');

    return recorder.act('flyTo', { latitude, longitude, ...(height !== undefined && { height }) });
  },

  async camera(_, recorder) {
    const { camera } = await recorder.read<{ camera: Camera }>('getCamera', {});

    recorder.say(
      PHRASES.camera(
        camera.latitude.toFixed(DEGREE_DECIMALS),
        camera.longitude.toFixed(DEGREE_DECIMALS),
        Math.round(camera.height),
        Math.round(camera.heading),
        Math.round(camera.pitch),
      ),
    );
  },

  help: (_, recorder) => recorder.add({ type: 'terms', rows: Object.values(COMMAND_HELP) }),
};

/** The first word without width or case, and the rest as it was typed. */
function firstWord(text: string): [word: string, rest: string] {
  const [, word = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(text.trim()) ?? [];

  return [word.normalize('NFKC').toLowerCase(), rest];
}

export async function runCommand(message: string, recorder: Recorder): Promise<void> {
  const [word, rest] = firstWord(message.slice(1));
  const name = word || 'help';
  if (!Object.hasOwn(COMMANDS, name))
    throw new KasugaiError('notFound', PHRASES.unknownCommand(name));

  await COMMANDS[name as Name](rest, recorder);
}
