/** What `selectByLocation` does. */
import type { SelectFacts, SelectOptions } from '../../data/analysis/location/select.ts';
import type { Phrase } from '../../language.ts';
import { findLayer, vectorSourceOf } from '../../project/lookup.ts';
import type { Layer } from '../../project/model.ts';
import { invalidArguments } from '../define-tool.ts';
import type { ToolContext } from '../tool.ts';
import { analyze } from './analyze.ts';
import { inherited, listed, narrowed, noneMatches } from './result-rows.ts';
import type { SelectArgs } from './location.ts';
import { addResultLayer } from './result-layer.ts';

const TASK = { en: 'Selecting by location', ja: '位置の条件で選んでいます' };
const KEPT_OPTIONS = ['label', 'symbol', 'marker-symbol', 'fields', 'hazards', 'status'];
/** No layer gets this colour by itself. */
const STANDING_OUT = { color: '#c2188f', size: '44', width: '4', own_style: 'off' };

function optionsOf(args: SelectArgs): SelectOptions {
  const { other, otherWhere, relation, distanceMeters: meters, latitude, longitude } = args;
  const position =
    latitude !== undefined && longitude !== undefined ? { latitude, longitude } : undefined;
  const refuse = (issue: string) => invalidArguments('selectByLocation', [issue]);

  if (other ? (latitude ?? longitude) !== undefined : !position) {
    throw refuse('give either "other", or "latitude" and "longitude"');
  }
  if (position && otherWhere?.length) throw refuse('"otherWhere" needs "other"');
  if (meters && relation === 'contains') throw refuse('"contains" takes no "distanceMeters"');
  if (position && meters === undefined && relation !== 'contains') {
    throw refuse('a position needs "distanceMeters", or the relation "contains"');
  }

  // "Within 500 m" is said of whatever comes that near.
  return { relation: meters && relation === 'within' ? 'intersects' : relation, meters, position };
}

function methodOf(subject: string, other: string, { relation, meters }: SelectOptions): Phrase {
  const far = `${meters?.toLocaleString('en')} m`;
  const [en, ja] = {
    intersects: meters ? [`within ${far} of`, `から ${far} 以内の`] : ['intersecting', 'と重なる'],
    disjoint: meters ? [`over ${far} from`, `から ${far} より遠い`] : ['outside', 'と重ならない'],
    within: ['within', 'の中にある'],
    contains: ['containing', 'を含む'],
  }[relation];

  return { en: `${subject} ${en} ${other}`, ja: `${other}${ja}${subject}` };
}

/** Why there is no layer, and what came closest. */
async function nothing({ total, closest }: SelectFacts, layer: Layer, context: ToolContext) {
  const note = `${total === 0 ? 'The layer has no features to select from' : 'No feature matches'}, so no layer was made.`;
  if (!closest) return { note, rows: [] };

  const { index, title, latitude, longitude } = await context.layers.read(
    layer,
    context.signal,
    ({ engine, key, style }) => engine.feature(key, closest.index, style.label),
  );

  context.note({ places: [{ title, latitude, longitude, index, name: layer.id }] });

  return { note, closestBeyond: { index, title, distance_m: closest.meters }, rows: [] };
}

export async function select(args: SelectArgs, context: ToolContext) {
  const { where, otherWhere, title } = args;
  const options = optionsOf(args);
  const layer = findLayer(context.store.state, args.name);
  const other = args.other ? findLayer(context.store.state, args.other) : undefined;
  const titles = other && { label: vectorSourceOf(other).style.label };

  const { computed, facts, warnings, basis } = await analyze(
    {
      kernel: 'select',
      task: TASK,
      inputs: [{ layer, where }, ...(other ? [{ layer: other, where: otherWhere, titles }] : [])],
      options: { ...options, isSameLayer: other?.id === layer.id },
      preview: options.meters
        ? { orderBy: 'distance_m', isAscending: options.relation !== 'disjoint' }
        : {},
    },
    context,
  );
  if (other && otherWhere?.length && facts.otherTotal === 0) throw noneMatches(other, otherWhere);

  const reference = other ? narrowed(other, otherWhere) : `(${args.latitude}, ${args.longitude})`;
  const method = methodOf(narrowed(layer, where), reference, options);
  const answer = {
    count: facts.count,
    total: facts.total,
    ...(other && { otherTotal: facts.otherTotal }),
    selected: method.en,
    ...(options.meters && { distances: 'Straight lines, in metres; not routes.' }),
    ...(warnings.length > 0 && { warnings: warnings.map(({ en }) => en) }),
  };
  if (!computed) return { ...answer, ...(await nothing(facts, layer, context)) };

  const style = { ...inherited(layer, KEPT_OPTIONS, context), ...STANDING_OUT };
  const added = await addResultLayer({ computed, basis, title, method, warnings, style }, context);

  return { ...answer, ...listed(added, ['distance_m', 'nearest', 'matched']) };
}
