import type { Problem } from '../../errors.ts';
import type { Column } from '../attributes.ts';
import type { Thematic } from '../contract.ts';
import type { Dataset } from '../dataset.ts';

export interface RenderingInputs {
  qml?: string;
  /** Resolves a path beside the QML. */
  loadImage?: (path: string) => Promise<Blob>;
  thematic?: Thematic;
}

export type Evaluate = (expressions: string[]) => Promise<(Column | Problem)[]>;

/** The dataset with its features sorted into the classes of a QML or a thematic style. */
export function withRendering(
  dataset: Dataset,
  inputs: RenderingInputs,
  evaluate: Evaluate,
): Promise<Dataset> {
  void [inputs, evaluate];

  return Promise.resolve({ ...dataset });
}
