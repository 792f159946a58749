import { html, nothing } from 'lit';
import type { DatasetInfo } from '../../../../data/contract.ts';
import type { FieldValues } from '../../../../data/query/field-values.ts';
import type { UseRows } from '../../../../layers/tileset-survey.ts';
import type { Layer } from '../../../../project/model.ts';
import { tilesetOf } from '../../../../tools/tilesets/survey.ts';
import type { Ui } from '../ui.ts';

/** Reads are shared with the map and the tools, so closing a form has nothing to stop. */
const UNENDING = new AbortController().signal;

/** What the forms know of a layer's data. It stays while a new filter or style is being loaded. */
export class Outline {
  /** 3D Tiles have none. */
  info?: DatasetInfo;
  fields?: string[];
  private isAsked = false;
  private readonly values = new Map<string, FieldValues | undefined>();
  private readonly asked: Promise<void>[] = [];

  /** Loads a layer that is switched off. If that fails, its row says why. */
  follow(ui: Ui, layer: Layer): this {
    const { layers } = ui.session;
    const tileset = tilesetOf(layer, layers);
    const isOpen = tileset?.root && (tileset.survey.fields.size > 0 || !tileset.work);

    this.info = layers.info(layer) ?? this.info;
    this.fields = isOpen ? layers.fields(layer) : this.info?.fields;
    if (!this.fields && !this.isAsked) {
      this.isAsked = true;
      (
        tileset?.open() ??
        layers.read(layer, UNENDING, ({ info }) => Promise.resolve((this.info = info)))
      ).then(ui.refresh, ui.refresh);
    }

    return this;
  }

  /** Undefined until they have arrived. They are only suggestions, so a failure is not shown. */
  valuesOf(ui: Ui, layer: Layer, field: string): FieldValues | undefined {
    if (!this.values.has(field)) {
      this.values.set(field, undefined);
      const { layers } = ui.session;
      const ask: UseRows<void> = async (engine, key) => {
        this.values.set(field, await engine.fieldValues(key, field));
      };
      const reading =
        tilesetOf(layer, layers)?.survey.read((one) => one === field, ask) ??
        layers.read(layer, UNENDING, ({ engine, key }) => ask(engine, key));

      this.asked.push(reading.then(ui.refresh, ui.refresh));
    }

    return this.values.get(field);
  }

  /** Resolves when all the values that were asked for have arrived or failed to. */
  async settled(): Promise<void> {
    await Promise.all(this.asked);
  }
}

/** What stands in for a form until the layer's fields are known. */
export function renderWait({ session, text }: Ui, layer: Layer) {
  const hasFailed = session.layers.status(layer).status === 'failed';

  return hasFailed ? nothing : html`<p class="empty">${text.loading}</p>`;
}
