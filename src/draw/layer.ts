import type { Language } from '../language.ts';
import type { Layers } from '../layers/layers.ts';
import type { Held } from '../project/model.ts';
import { layersOf, withHeld, type Change } from '../project/state.ts';
import type { Store } from '../project/store.ts';
import { DRAWINGS } from '../project/titles.ts';
import type { Drawing } from './drawing.ts';
import { featureOf } from './features.ts';

const LINE = 'geojson: - | - | label=name';
const SOURCES = {
  en: { own: 'Drawn by the user', mixed: 'Drawn by the user; some are AI-generated' },
  ja: {
    own: '利用者の作図',
    mixed: '利用者の作図（一部は AI 生成）',
  },
};

export interface LayerParts {
  store: Store;
  layers: Layers;
  language: () => Language;
}

/** Puts the data in the layer's line, which keeps its place, filter and style. With none, removes it. */
function holding(held?: Held): Change {
  return (state) => {
    const { lines } = state;
    const place = lines.findIndex(({ id }) => id === DRAWINGS.id);
    if (lines[place]?.held === held) return state;
    if (place < 0) return withHeld([{ id: DRAWINGS.id, text: LINE, held }], 'top')(state);

    return {
      ...state,
      lines: held ? lines.with(place, { ...lines[place]!, held }) : lines.toSpliced(place, 1),
    };
  };
}

/** Keeps a temporary layer showing the drawings, whatever else replaces the project's lines. */
export class DrawingsLayer {
  private made?: { of: readonly Drawing[]; text: string; held: Held };
  private queue = Promise.resolve();

  constructor(
    private readonly drawings: { readonly drawn: readonly Drawing[] },
    private readonly parts: LayerParts,
  ) {}

  follow(signal: AbortSignal): Promise<void> {
    return (this.queue = this.queue.then(() => (signal.aborted ? undefined : this.update(signal))));
  }

  private async update(signal: AbortSignal) {
    const { store, layers } = this.parts;
    const all = this.drawings.drawn;
    // What was computed from drawings learns that they are gone from a layer that is empty.
    const isUsed = layersOf(store.state).some(({ made }) => made && DRAWINGS.id in made.editions);
    const change = holding(all.length > 0 || isUsed ? this.heldOf(all) : undefined);
    const next = change(store.state);
    if (next === store.state) return;

    const loading = layersOf(next).filter(({ id }) => id === DRAWINGS.id);

    // The old drawings stay on screen until the new ones are read. A failure is the layer's status.
    await layers.holding(loading, async () => {
      await Promise.allSettled(loading.map((layer) => layers.load(layer, signal)));
      store.update(change);
    });
  }

  /** Equal drawings keep their `Blob`, since a new one outdates what was computed from them. */
  private heldOf(all: readonly Drawing[]): Held {
    const { made } = this;
    const language = this.parts.language();
    const title = DRAWINGS.title[language];
    if (made?.of === all && made.held.title === title) return made.held;

    const text = JSON.stringify({ type: 'FeatureCollection', features: all.map(featureOf) });
    const invented = all.filter(({ generatedAt }) => generatedAt).length;
    const aiGenerated = invented > 0 && invented === all.length;
    const held = {
      title,
      data: made?.text === text ? made.held.data : new Blob([text]),
      attribution: aiGenerated ? '' : SOURCES[language][invented > 0 ? 'mixed' : 'own'],
      aiGenerated,
    };

    this.made = { of: all, text, held };

    return held;
  }
}
