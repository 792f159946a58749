import assert from 'node:assert/strict';
import { test } from 'node:test';
import { projectOf } from '../../src/project/state.ts';
import { Store } from '../../src/project/store.ts';
import { BUILT_IN_TOOLS } from '../../src/tools/built-in.ts';
import { SceneSchema } from '../../src/project/scene.ts';
import { withMarks } from '../../src/tools/share/marking.ts';
import { holdsSecret, toolFor } from '../../src/tools/share/rules.ts';

const adding = (value) => ({ kind: 'add', value });
const setting = (key, value = 'x') => ({ kind: 'option', key, value });

test('each change that a link may make counts as a tool that exists', () => {
  const edits = [
    ...Object.keys(SceneSchema.entries).map((key) => ({ kind: 'scene', value: { [key]: true } })),
    ...['where', 'opacity', 'legend_off', 'style', 'color_by', 'extrude'].map((key) =>
      setting(key),
    ),
    ...['show', 'flag', 'query', 'move', 'basemap', 'flat'].map((kind) => ({ kind })),
    adding('3dtiles: a | b.json'),
  ];
  const names = BUILT_IN_TOOLS.map(({ name }) => name);

  assert.deepEqual(
    edits.filter((edit) => !names.includes(toolFor(edit))),
    [],
  );
});

test("a link cannot change a layer's source, date or meaning, nor add other kinds of line", () => {
  const edits = [
    ...['attr', 'updated', 'hazards', 'status', 'key', 'ionkey', 'proxy'].map((key) =>
      setting(key),
    ),
    ...['yahooAppId: abc', 'title: City', 'info: a.html', 'base: a | b'].map(adding),
    { kind: 'text' },
    { kind: 'remove' },
    { kind: 'scene', value: { fog: false, clip: {} } },
  ];

  assert.deepEqual(edits.filter(toolFor), []);
});

test('a key is found in an option, a query or a sign-in, and not in a filter', () => {
  const secret = [
    'flatgeobuf: a | a.fgb | key=abc',
    '3dtiles: a | 96188 | IonKey = abc',
    'xyz: a | https://a.example/{z}/{x}/{y}.png?style=1&access_token=abc',
    ...['pwd', 'pass', 'passwd', 'jwt', 'authorization', 'session', 'JSESSIONID'].map(
      (name) => `geojson: a | a.json?${name}=abc`,
    ),
    'geojson: a | https://me:abc@a.example/a.json',
    "sql: a | SELECT * FROM 'https://a.example/a.csv?X-Amz-Signature=abc'",
  ];
  const open = [
    'geojson: Keys | keys.json?year=2026 | where=key = 1',
    'geojson: a//b | a.json | label=key',
    'geojson: a | a.json?bypass=1&side=east',
  ];

  assert.ok(secret.map(adding).every(holdsSecret));
  assert.deepEqual([...open.map(adding), setting('where', 'a || key = 1')].filter(holdsSecret), []);
});

test("a link's layers say where they come from, once however often they are passed on", () => {
  const { state } = new Store(
    `geojson: Safety/Shelters | a.json | City
geojson: 避難/Shelters | b.json | <a href="https://city.example">City</a> | where=a > 1
sql: Wells | SELECT * FROM 'https://other.example/a.csv'`,
    'https://city.example/',
  );
  const own = projectOf(state).layers.slice(0, 1);
  const { layers } = projectOf(withMarks(withMarks(state, own, 'en'), own, 'ja'));

  assert.deepEqual(
    layers.map(({ fullTitle, attribution }) => [fullTitle, attribution]),
    [
      ['Safety/Shelters', 'City'],
      ['避難/Shelters (link)', 'From a link, unverified: City'],
      ['Wells', 'From a link, unverified: other.example'],
    ],
  );
  assert.equal(layers[1].filter, 'a > 1');
});
