/** Applies QML styles to a dataset's features. */
import { KasugaiError, problemOf } from '../../../errors.ts';
import type { Column } from '../../attributes.ts';
import type { Dataset } from '../../dataset.ts';
import { KINDS } from '../../geometry/shapes.ts';
import { groupBy, mainKindOf, placedIn } from '../groups.ts';
import { UNSEEN } from '../ink.ts';
import type { Section, Viewing } from '../renderer.ts';
import { readQml } from './document.ts';
import { Expressions, type Evaluate } from './expressions.ts';
import { Images, type LoadImage } from './images.ts';
import { MAX_VARIANTS } from './limits.ts';
import { Notes } from './notes.ts';
import { QmlRenderer } from './qml-renderer.ts';

export interface QmlRange {
  qml: string;
  first: number;
  end: number;
}

interface QmlSection extends Section {
  renderer: QmlRenderer;
  /** One feature for each data-defined look. */
  examples: number[];
}

/** For drawing each look once, only to learn what it needs and what it approximates. */
const REHEARSAL = { metersPerPixel: 1, plain: () => UNSEEN } satisfies Partial<Viewing>;

function noteUnused(error: unknown, notes: Notes): [] {
  const { en, ja } = problemOf(error);

  notes.add({
    en: `the QML cannot be used, so the layer is drawn without it. ${en}`,
    ja: `QML を適用できないため、既定の表示にしています。${ja}`,
  });

  return [];
}

/** Groups the features, and notes those that the style does not provide for. */
function sectionOf(
  dataset: Dataset,
  range: QmlRange,
  renderer: QmlRenderer,
  notes: Notes,
): QmlSection {
  const { first, end } = range;
  const { classes } = renderer.qml;
  const features = placedIn(dataset, first, end);
  const local = (column: Column) => (at: number) => column(first + at);
  const { groupOf, firsts } = groupBy((classes?.keys ?? []).map(local), end - first);
  const classesOf = firsts.map((at) => renderer.classesOf(first + at));
  const isCovered = firsts.map((at) => classes?.covers(first + at) ?? true);
  const group = (feature: number) => groupOf[feature - first]!;
  const keys: Column[] = [group];
  let examples: number[] = [];

  if (renderer.hasVariants) {
    const variant = (feature: number) => renderer.variantOf(feature, classesOf[group(feature)]!);
    const variants = groupBy([local(variant)], end - first);

    renderer.isStatic = variants.firsts.length > MAX_VARIANTS;
    if (!renderer.isStatic) {
      keys.push((feature) => variants.groupOf[feature - first]);
      examples = groupBy(keys.map(local), end - first).firsts.map((at) => first + at);
    } else {
      notes.leftOut({
        en: `data-defined styling with more than ${MAX_VARIANTS} different looks`,
        ja: `見た目が ${MAX_VARIANTS} 通りを超えるデータ定義`,
      });
    }
  }

  const uncovered = features.filter((feature) => !isCovered[group(feature)]).length;
  const kindsOf = classesOf.map((all) => all.map(({ symbol }) => KINDS[symbol.kind]));
  const misfits = features.filter((feature) => {
    const kinds = kindsOf[group(feature)]!;

    return kinds.length > 0 && !kinds.includes(dataset.shapes.kindOf(feature));
  }).length;

  if (uncovered > 0) {
    notes.add({
      en: `no class takes ${uncovered} of the ${features.length} features, so they are not drawn.`,
      ja: `${features.length} 件のうち ${uncovered} 件は、どの分類にも当てはまらないため表示しません。`,
    });
  }
  if (misfits > 0) {
    notes.add({
      en: `the symbols are for another kind of geometry than ${misfits} of the features, which take only their colours.`,
      ja: `${misfits} 件はシンボルと図形の種類が異なるため、色だけを反映しています。`,
    });
  }

  return { first, end, renderer, keys, examples };
}

/** Draws every class, and every variant of one. */
function rehearse({ renderer, examples }: QmlSection): void {
  for (const one of renderer.classes) renderer.draw([one], {}, REHEARSAL);
  for (const feature of examples)
    renderer.draw(renderer.classesOf(feature), {}, REHEARSAL, feature);
}

/** A style that cannot be used gives no section, and a warning. */
export async function applyQml(
  dataset: Dataset,
  ranges: QmlRange[],
  evaluate: Evaluate,
  loadImage?: LoadImage,
) {
  const notes = new Notes();
  const images = new Images(loadImage);
  const expressions = new Expressions(dataset);

  const read = ranges.flatMap((range) => {
    try {
      const qml = readQml(
        range.qml,
        mainKindOf(dataset, placedIn(dataset, range.first, range.end)),
        { expressions, notes },
      );

      return { range, renderer: new QmlRenderer(qml, { notes, images }) };
    } catch (error) {
      return noteUnused(error, notes);
    }
  });

  await expressions.settle(evaluate);

  const unusable = new Set(read.map(({ renderer }) => renderer.qml.classes?.problem()));
  const sections = read.flatMap(({ range, renderer }) => {
    const problem = renderer.qml.classes?.problem();
    if (!problem) return sectionOf(dataset, range, renderer, notes);

    // A view with no features in it may have no fields either.
    return range.end > range.first
      ? noteUnused(new KasugaiError(problem.code, problem), notes)
      : [];
  });

  for (const problem of expressions.problems) if (!unusable.has(problem)) notes.add(problem);
  sections.forEach(rehearse);
  if (await images.load(notes)) sections.forEach(rehearse);

  const [only] = sections;
  const isWhole = only?.first === 0 && only.end === dataset.shapes.featureTotal;
  if (!isWhole) for (const { renderer } of sections) renderer.opacity = renderer.qml.opacity;

  return {
    sections,
    warnings: notes.warnings,
    opacity: isWhole ? only.renderer.qml.opacity : 1,
    clusters: sections.some(({ renderer }) => renderer.qml.clusters),
  };
}
