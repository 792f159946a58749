import type { Phrase } from '../../language.ts';
import type { LegendEntry, Thematic } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { groupBy } from './groups.ts';
import type { Evaluate } from './qml/expressions.ts';
import type { LoadImage } from './qml/images.ts';
import type { Group, Rendering, Section, StyleClass, Viewing } from './renderer.ts';
import { styleClasses } from './simplestyle.ts';
import { swatchOf } from './swatches.ts';
import type { Scheme, Schemes } from './thematic/classify.ts';

export interface RenderingInputs {
  qml?: string;
  /** Resolves a path beside the QML. */
  loadImage?: LoadImage;
  thematic?: Thematic;
  /** Added to. */
  schemes?: Schemes;
}

interface Applied {
  sections: Section[];
  warnings: Phrase[];
  opacity?: number;
  clusters?: boolean;
}

/** A label names one class, so a repeated one is numbered. */
function numberRepeats(classes: StyleClass[]): void {
  const taken = new Map<string, number>();

  for (const one of classes) {
    const { label, phrase } = one;
    if (label === undefined) continue;

    while (taken.has(one.label!)) {
      const number = taken.get(label)! + 1;

      taken.set(label, number);
      one.label = `${label} (${number})`;
      one.phrase = phrase && { en: `${phrase.en} (${number})`, ja: `${phrase.ja} (${number})` };
    }
    taken.set(one.label!, 1);
  }
}

function renderingOf(
  dataset: Dataset,
  { sections, opacity = 1, clusters = false }: Applied,
): Rendering {
  const { shapes } = dataset;
  const { classOf, styles } = styleClasses(dataset);
  const sectionOf = new Int32Array(shapes.featureTotal).fill(-1);
  const keyTotal = Math.max(...sections.map(({ keys }) => keys.length));

  sections.forEach(({ first, end }, at) => sectionOf.fill(at, first, end));

  const keys = Array.from(
    { length: keyTotal },
    (_, at) => (feature: number) => sections[sectionOf[feature]!]?.keys[at]?.(feature),
  );
  const sectionAndOwn = (feature: number) =>
    (sectionOf[feature]! + 1) * styles.length + classOf[feature]!;
  const { groupOf, firsts } = groupBy([sectionAndOwn, ...keys], shapes.featureTotal);
  const groups = firsts.map((feature): Group => {
    return {
      feature,
      own: styles[classOf[feature]!]!,
      renderer: sections[sectionOf[feature]!]?.renderer,
    };
  });
  const renderers = sections.map(({ renderer }) => renderer);
  const sizes = new Uint32Array(groups.length);
  const counts = new Map<StyleClass, number>();

  groupOf.forEach((group, feature) => (sizes[group]! += +shapes.isPlaced(feature)));
  groups.forEach(({ feature, renderer }, group) => {
    for (const one of renderer?.classesOf(feature) ?? [])
      counts.set(one, (counts.get(one) ?? 0) + sizes[group]!);
  });
  numberRepeats(renderers.flatMap(({ classes }) => classes));

  const legend = (viewing: Viewing) =>
    renderers.flatMap((renderer) =>
      renderer.classes.map((one): LegendEntry => {
        const { label, phrase } = one;

        return {
          ...swatchOf(renderer.sampleOf(one, viewing)),
          ...(label !== undefined && { label, switchable: true }),
          ...(phrase && { phrase }),
          count: counts.get(one) ?? 0,
        };
      }),
    );

  return { groupOf, groups, renderers, opacity, clusters, legend };
}

async function apply(
  dataset: Dataset,
  inputs: RenderingInputs,
  evaluate: Evaluate,
): Promise<Applied> {
  const { qml, thematic, loadImage, schemes = new Map<string, Scheme>() } = inputs;
  if (thematic)
    return (await import('./thematic/apply.ts')).applyThematic(dataset, thematic, schemes);

  const whole = qml !== undefined && [{ qml, first: 0, end: dataset.shapes.featureTotal }];
  const { applyQml } = await import('./qml/apply.ts');

  return applyQml(dataset, whole || (dataset.styles ?? []), evaluate, loadImage);
}

/** The dataset with its features sorted into the classes of a QML or a thematic style. */
export async function withRendering(
  dataset: Dataset,
  inputs: RenderingInputs,
  evaluate: Evaluate,
): Promise<Dataset> {
  const applied = await apply(dataset, inputs, evaluate);

  return {
    ...dataset,
    warnings: [...dataset.warnings, ...applied.warnings],
    rendering: applied.sections.length > 0 ? renderingOf(dataset, applied) : undefined,
  };
}
