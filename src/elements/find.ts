/** Turns plain words into things to go to. The map's search box and the chat without a model use it. */
import type { Position } from '../data/contract.ts';
import type { Phrase } from '../language.ts';
import { fold } from '../text.ts';
import type { ToolOutcome } from './bus.ts';

export type CallTool = (name: string, args: object) => Promise<ToolOutcome>;

export interface Found {
  kind: 'layer' | 'feature' | 'place';
  title: string;
  /** A second line: the group, the layer or the address. */
  detail: string;
  /** Absent for a layer. */
  position?: Position;
  /** The tool call that goes there. */
  go: { name: string; args: object };
}

export interface Findings {
  found: Found[];
  /** Why the list may be incomplete. */
  problem?: Phrase;
}

interface LayerRow {
  id: string;
  title: string;
  group: string;
}

interface FeatureRow extends Position {
  layerId: string;
  layer: string;
  index: number;
  title: string;
  value: string;
}

interface PlaceRow extends Position {
  title: string;
  address: string;
}

function collect<Row>(outcome: ToolOutcome, key: string, convert: (row: Row) => Found): Findings {
  const { result, caption } = outcome;
  if (!result.ok) return { found: [], problem: caption };

  const found = (result[key] as Row[]).map(convert);

  return result.unread ? { found, problem: caption } : { found };
}

/** Layers whose title or group contains the words. */
export async function findLayers(query: string, call: CallTool): Promise<Findings> {
  const wanted = fold(query);
  const all = collect(await call('listLayers', {}), 'layers', (layer: LayerRow) => ({
    kind: 'layer',
    title: layer.title,
    detail: layer.group,
    go: { name: 'focusLayer', args: { name: layer.id } },
  }));
  const isExact = ({ title }: Found) => Number(fold(title) === wanted);
  const found = all.found.filter(({ title, detail }) => fold(detail + title).includes(wanted));

  return { ...all, found: found.sort((a, b) => isExact(b) - isExact(a)) };
}

/** Features of any layer with an attribute that contains the words, best first. */
export async function findFeatures(query: string, call: CallTool): Promise<Findings> {
  return collect(await call('vectorSearch', { query }), 'results', (row: FeatureRow) => ({
    kind: 'feature',
    title: row.title || row.value,
    detail: !row.title || row.title === row.value ? row.layer : `${row.layer} · ${row.value}`,
    position: { latitude: row.latitude, longitude: row.longitude },
    go: { name: 'showFeature', args: { name: row.layerId, index: row.index } },
  }));
}

/** Addresses and place names. This one sends the words to the geocoder. */
export async function findPlaces(query: string, call: CallTool): Promise<Findings> {
  return collect(await call('searchLocation', { query }), 'results', (row: PlaceRow) => {
    const position = { latitude: row.latitude, longitude: row.longitude };

    return {
      kind: 'place',
      title: row.title,
      detail: row.address === row.title ? '' : row.address,
      position,
      go: { name: 'flyToFeature', args: position },
    };
  });
}
