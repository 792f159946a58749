import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { control, launch, newPage } from '../../support/browser.js';
import { startModel } from '../../support/models/index.js';
import { startSite } from '../../support/site.js';

export const MAP = '<kasugai-map id="map"></kasugai-map>';
export const FLY = { name: 'flyTo', args: { latitude: 34.87, longitude: 138.32 } };

/** A promise, and the function that fulfils it. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));

  return { opened, open };
}

/** A stand-in that closes with the test `t`, and the attributes that point a chat at it. */
export async function modelFor(t, script, { provider = 'openai-compatible', ...options } = {}) {
  const model = await startModel(provider, script, options);
  t.after(() => {
    model.close();
    assert.deepEqual(model.violations, []);
  });

  return { ...model, attributes: `provider="${provider}" endpoint="${model.endpoint}" model="m1"` };
}

function actionsOn(page) {
  return {
    page,
    control: (name) => control(page, `chat-${name}`),
    send: (text) =>
      page.evaluate((words) => document.querySelector('kasugai-chat').send(words), text),
    calls: () => page.evaluate(() => window.map.calls.map(({ name, args }) => ({ name, args }))),
    sees: (text) => page.locator('kasugai-chat').getByText(text).first().waitFor(),
    questions: () => page.locator('[part=question] .plain').allTextContents(),
    idle: () => control(page, 'chat-stop').waitFor({ state: 'detached' }),
    async type(text) {
      await control(page, 'chat-input').fill(text);
      await page.keyboard.press('Enter');
    },
  };
}

/**
 * Gives a test file a browser and `open(t, body, options)`. Each page loads the built widget from
 * another origin, under a strict Content Security Policy that the test fails for breaking.
 */
export function chatPages() {
  let browser, site, cdn;
  let count = 0;

  before(async () => {
    [browser, site, cdn] = await Promise.all([launch(), startSite(), startSite()]);
  });
  after(async () => {
    await browser.close();
    site.close();
    cdn.close();
  });

  return async function open(t, body, { lang = 'en', css = '', prepare, ...options } = {}) {
    const path = `/page-${++count}`;
    const mapScript = `${cdn.origin}/test/elements/chat/fake-map.js`;
    const policy = `default-src 'none'; script-src ${cdn.origin}; worker-src blob: ${cdn.origin};
      connect-src http://127.0.0.1:*; style-src 'self'`;

    site.routes[`${path}.css`] = (_, response) =>
      response.writeHead(200, { 'content-type': 'text/css' }).end(css);
    site.routes[`${path}.html`] = `<!doctype html><html lang="${lang}"><title>Chat</title>
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
      <link rel="stylesheet" href="${path}.css">
      <script type="module" src="${mapScript}"></script>
      <script type="module" src="${cdn.origin}/dist/kasugai.js"></script>
      <main><h1>Yaizu</h1>${body}</main>`;

    const page = await newPage(t, browser, options);
    page.setDefaultTimeout(15_000);
    await page.addInitScript(() => {
      addEventListener('securitypolicyviolation', ({ violatedDirective, blockedURI }) => {
        reportError(new Error(`The policy's ${violatedDirective} blocked ${blockedURI}.`));
      });
    });
    await prepare?.(page);
    await page.goto(`${site.origin}${path}.html`);

    return actionsOn(page);
  };
}

/** Everything that the widget has stored, as text. */
export function stored(page) {
  return page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open('kasugai'));
    const records = await done(database.transaction('records').objectStore('records').getAll());

    return JSON.stringify([records, { ...localStorage }, { ...sessionStorage }]);
  });
}
