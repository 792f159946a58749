/** Turns plain words into things to go to. The map's search box and the chat without a model use it. */
import type { Position } from '../data/contract.ts';
import type { Phrase } from '../language.ts';
import { fold } from '../text.ts';
import type { ToolOutcome } from './bus.ts';

export type CallTool = (name: string, args: object) => Promise<ToolOutcome>;

export interface Found {
  kind: 'layer' | 'view' | 'feature' | 'place';
  title: string;
  /** A second line: the group, the layer or the address. */
  detail: string;
  /** Absent for a layer or a view. */
  position?: Position;
  /** Of a place: whose service found it. */
  source?: string;
  /** The tool call that goes there. */
  go: { name: string; args: object };
}

export interface Findings {
  found: Found[];
  /** Why the list may be incomplete. */
  problem?: Phrase;
}

export interface LayerRow {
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

const containing = (query: string, { found, problem }: Findings): Findings => ({
  found: found.filter(({ title, detail }) => fold(detail + title).includes(fold(query))),
  problem,
});

export const isNamed = (query: string) => (found: Found) => fold(found.title) === fold(query);

/** Joins findings, with exact names first, except a place that its search has put behind another. */
export function merge(query: string, findings: Findings[]): Findings {
  const found = findings.flatMap((one) => one.found);
  const problem = findings.findLast((one) => one.problem)?.problem;
  const isOutranked = (one: Found, at: number) =>
    one.kind === 'place' &&
    found.slice(0, at).some((other) => other.kind === 'place' && !isNamed(query)(other));
  const exact = found.filter((one, at) => isNamed(query)(one) && !isOutranked(one, at));

  return { found: [...new Set([...exact, ...found])], problem };
}

export const layerFound = ({ id, title, group }: LayerRow): Found => ({
  kind: 'layer',
  title,
  detail: group,
  go: { name: 'focusLayer', args: { name: id } },
});

/** Layers whose title or group contains the words. An English plural also finds its singular. */
export async function findLayers(query: string, call: CallTool): Promise<Findings> {
  const all = collect(await call('listLayers', {}), 'layers', layerFound);

  return merge(query, [containing(query.replace(/(?<=[a-z]{3})s$/i, ''), all)]);
}

/** The project's saved views and basemaps. A site may have turned their tools off. */
async function findViews(query: string, call: CallTool): Promise<Findings> {
  const named =
    (tool: string) =>
    (title: string): Found => ({
      kind: 'view',
      title,
      detail: '',
      go: { name: tool, args: { name: title } },
    });
  const presets = collect(await call('listCameraPresets', {}), 'presets', named('flyToPreset'));
  const basemaps = collect(await call('listBasemaps', {}), 'basemaps', ({ title }: LayerRow) =>
    named('setBasemap')(title),
  );

  return { found: [...containing(query, presets).found, ...basemaps.found.filter(isNamed(query))] };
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
  const outcome = await call('searchLocation', { query });
  const source = outcome.result.ok ? (outcome.result.source as string) : undefined;

  return collect(outcome, 'results', (row: PlaceRow) => {
    const position = { latitude: row.latitude, longitude: row.longitude };

    return {
      kind: 'place',
      title: row.title,
      detail: row.address === row.title ? '' : row.address,
      position,
      source,
      go: { name: 'flyToFeature', args: position },
    };
  });
}

/**
 * When to ask the geocoder, which is another party's server. `if-needed` also stops looking as soon
 * as something has exactly that name.
 */
export type Geocoding = 'never' | 'if-needed' | 'always';

/** Everything that the words may mean. */
export async function findAll(
  query: string,
  call: CallTool,
  geocoding: Geocoding,
): Promise<Findings> {
  const layers = await findLayers(query, call);
  const findings = [layers];
  const isAnswered = () =>
    geocoding === 'if-needed' && findings.some(({ found }) => found.some(isNamed(query)));

  if (!isAnswered()) findings.push(await findViews(query, call));
  if (!isAnswered()) findings.push(await findFeatures(query, call));

  if (geocoding === 'always') {
    findings.unshift(await findPlaces(query, call));
  } else if (geocoding === 'if-needed' && !isAnswered() && layers.found.length === 0) {
    findings.push(await findPlaces(query, call));
  }

  return merge(query, findings);
}
