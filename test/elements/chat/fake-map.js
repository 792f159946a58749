// A <kasugai-map> that speaks the bus and draws nothing. Defined first, it keeps the name.
const LAYERS = [
  { id: 'shelters', title: 'Shelters', group: 'Safety', visible: true },
  { id: 'flood', title: '浸水 想定', group: 'Safety', visible: false },
];
const FEATURES = ['East School', 'West School', 'Station Police Box'].map((title, index) => ({
  layerId: 'shelters',
  layer: 'Shelters',
  index,
  title,
  value: title,
  latitude: 34.8,
  longitude: 138.3,
}));
const PLACES = [{ title: 'Yaizu Station', address: 'Sakae', latitude: 34.87, longitude: 138.32 }];
const CHANGING = [
  'flyTo',
  'flyToFeature',
  'showFeature',
  'focusLayer',
  'setLayerVisible',
  'setBasemap',
];

const matching = (rows, query) =>
  rows.filter(({ title }) => title.toLowerCase().includes(query.toLowerCase()));

class FakeMap extends HTMLElement {
  asked = 0;
  calls = [];
  /** Overrides parts of the context. */
  says = {};

  tools = {
    listLayers: () => ({ layers: LAYERS }),
    listCameraPresets: () => ({ presets: [] }),
    listBasemaps: () => ({ basemaps: [{ id: 'pale', title: 'Pale', selected: true }] }),
    getCamera: () => ({
      camera: { latitude: 34.866612, longitude: 138.3, height: 1200.4, pitch: -45, heading: 0 },
    }),
    vectorSearch: ({ query }) => ({ results: matching(FEATURES, query) }),
    searchLocation: ({ query }) => ({ results: matching(PLACES, query) }),
    findNearest: () => ({
      layer: 'Shelters',
      layerId: 'shelters',
      source: 'Yaizu City open data',
      results: [
        { index: 1, title: 'West School', distanceMeters: 420.3, bearingDegrees: 268 },
        { index: 0, title: 'East School', distanceMeters: 1260, bearingDegrees: 90 },
      ],
    }),
    wait: (_, signal) => new Promise((resolve) => signal.addEventListener('abort', resolve)),
    switchProject: async ({ id }) => {
      this.change({ projectKey: id });
      await new Promise(requestAnimationFrame);
    },
    addLayer: async (args, signal) => ({ answer: await this.askPermission(args, signal) }),
  };

  constructor() {
    super();
    this.addEventListener('kasugai-context', (event) => {
      this.asked++;
      event.respondWith(this.context);
    });
    this.addEventListener('kasugai-call', (event) => event.respondWith(this.call(event.detail)));
  }

  get context() {
    return {
      projectKey: 'yaizu',
      title: 'Yaizu',
      language: document.documentElement.lang,
      mode: this.getAttribute('mode') ?? 'visitor',
      suggestions: [],
      instructions: 'Guide residents.',
      situation: 'Camera: over Yaizu',
      tools: [{ name: 'flyTo', description: 'Move the camera.', inputSchema: { type: 'object' } }],
      ...this.says,
    };
  }

  connectedCallback() {
    this.change({});
  }

  change(says) {
    Object.assign(this.says, says);
    this.dispatchEvent(
      new CustomEvent('kasugai-context-changed', { bubbles: true, composed: true }),
    );
  }

  askPermission(args, signal) {
    const purpose = { en: 'Add a layer from the web.', ja: 'ウェブからレイヤーを追加します。' };
    const detail = {
      tool: 'addLayer',
      level: 'P1',
      purpose,
      origins: ['https://example.org'],
      args,
      signal,
    };
    let answer = 'unanswered';
    const respondWith = (given) => (answer = given);

    this.dispatchEvent(
      Object.assign(new CustomEvent('kasugai-permission', { detail }), { respondWith }),
    );

    return answer;
  }

  async call({ name, args, turn, signal }) {
    const call = { name, args, turn, signal };
    this.calls.push(call);

    const ok = (name === 'searchLocation' ? args.query : args.name) !== 'missing';
    const error = { code: 'notFound', message: 'No layer "missing".' };
    const result = ok ? { ok, ...(await this.tools[name]?.(args, signal)) } : { ok, error };
    const caption = ok
      ? { en: `Ran ${name}`, ja: `${name} を実行しました` }
      : { en: error.message, ja: 'レイヤー「missing」は見つかりません。' };

    return {
      result,
      forModel: JSON.stringify(result),
      caption,
      evidence: result.source && {
        sources: [{ layer: result.layer, source: result.source, updated: null }],
        places: [],
        findings: [],
      },
      undoable: ok && CHANGING.includes(name),
    };
  }
}

customElements.define('kasugai-map', FakeMap);
