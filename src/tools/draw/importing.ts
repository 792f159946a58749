import type { FeatureCollection } from 'geojson';
import { DEFAULT_COLOR, isValid, namer, tidied } from '../../draw/checked.ts';
import { MAX_DRAWINGS, MAX_NAME_CHARACTERS, MAX_POINTS, type Drawing } from '../../draw/drawing.ts';
import { outlinesOf, type Outline } from '../../draw/features.ts';
import { invalidData } from '../../errors.ts';
import { toColor } from '../../project/option-reader.ts';
import { withHeld } from '../../project/state.ts';
import { layerOf, preload } from '../admit.ts';
import { formatOfFile } from '../files.ts';
import { heldLine } from '../held-line.ts';
import type { ToolContext } from '../tool.ts';
import { keep, newId, tooMany } from './keeping.ts';

/** More than the most points take. The page would stand still while it parsed much more. */
const MAX_GEOJSON_BYTES = 20_000_000;

/** Reads the file as any layer's is read, without showing it. */
async function outlinesIn(file: File, context: ToolContext) {
  const { store, layers, signal } = context;
  const line = heldLine(store.ids, formatOfFile(file), { title: file.name, data: file });
  const layer = layerOf(withHeld([line], 'top')(store.state), line);
  let text = '';

  await preload([layer], context, () =>
    layers.read(layer, signal, async ({ engine, key, info }) => {
      const content = info.featureCount <= MAX_DRAWINGS && (await engine.toGeoJson(key));
      if (!content || content.size > MAX_GEOJSON_BYTES) throw tooMany();

      text = await content.text();
    }),
  );

  return (JSON.parse(text) as FeatureCollection).features.flatMap(outlinesOf);
}

function drawingOf({ kind, points, name = '', color = '', created = '', generatedAt }: Outline) {
  const now = Date.now();
  const drawing: Drawing = {
    id: newId(),
    kind,
    name: name.trim().slice(0, MAX_NAME_CHARACTERS).toWellFormed(),
    color: toColor(color) ?? DEFAULT_COLOR,
    points: points.length > 0 ? tidied(kind, points) : [],
    created: new Date(Math.min(now, Math.max(0, Date.parse(created)) || now)).toISOString(),
    ...(generatedAt && { generatedAt }),
  };

  return isValid(drawing) ? drawing : [];
}

export async function importFile(file: File, context: ToolContext) {
  const { drawings } = context;
  const outlines = await outlinesIn(file, context);
  const usable = outlines.flatMap((outline) => (outline ? drawingOf(outline) : []));
  if (usable.length === 0) {
    throw invalidData(
      `"${file.name}" has nothing that can be a drawing: one has no holes, and at most ${MAX_POINTS} points. Open it as a layer instead.`,
      `「${file.name}」には図形として取り込めるものがありません（穴のある面や、${MAX_POINTS} 点を超えるものは対象外です）。レイヤーとして開いてください。`,
    );
  }

  return drawings.inTurn(async () => {
    // A shape may have been numbered or renamed since, and is still the same.
    const keyOf = ({ kind, name, points }: Drawing) =>
      JSON.stringify([kind, kind === 'text' && name, points]);
    const present = new Set(drawings.all.map(keyOf));
    const fresh = usable.filter((drawing) => !present.has(keyOf(drawing)));
    const nameFor = namer(drawings.all, context.language());
    const { storage } = await keep(
      fresh.map((one) => ({ next: { ...one, name: nameFor(one.kind, one.name || undefined) } })),
      context,
    );

    return {
      added: fresh.length,
      alreadyThere: usable.length - fresh.length,
      leftOut: outlines.length - usable.length,
      ...storage,
    };
  });
}
