import type { Evidence } from '../evidence.ts';
import type { Layer } from '../project/model.ts';
import { citationsOf } from './layer-summary.ts';
import type { Workspace } from './tool.ts';

/** Gathers what one call's answer rests on. */
export class Citing {
  private readonly cited = new Map<string, Layer>();
  private readonly noted: Omit<Evidence, 'sources'> = { places: [], findings: [] };

  readonly cite = (layer: Layer, modified?: string): void => {
    this.cited.set(layer.id, { updated: modified, ...layer });
  };

  readonly note = ({ places = [], findings = [] }: Partial<Omit<Evidence, 'sources'>>): void => {
    this.noted.places.push(...places.filter(({ title }) => title));
    this.noted.findings.push(...findings);
  };

  /** To be asked once the call has ended, since a layer's date may come with its data. */
  evidence(workspace: Workspace): Evidence {
    return { ...this.noted, sources: citationsOf([...this.cited.values()], workspace) };
  }
}
