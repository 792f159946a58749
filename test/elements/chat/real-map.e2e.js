// The other chat tests use a fake map. This one holds the chat to what the real tools return.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { control, launch, newPage } from '../../support/browser.js';
import { startSite } from '../../support/site.js';

const PAGE = `<!doctype html><html lang="ja"><meta charset="utf-8">
  <script type="module" src="/dist/kasugai.js"></script>
  <kasugai-map src="/demo/yaizu/city.kasc"><kasugai-chat></kasugai-chat></kasugai-map>`;

test('with no model and no WebGL, commands and "nearest" answer from the Yaizu data', async (t) => {
  const [browser, site] = await Promise.all([
    launch(['--disable-3d-apis']),
    startSite({ '/page.html': PAGE }),
  ]);
  const page = await newPage(t, browser);
  t.after(() => Promise.all([browser.close(), site.close()]));
  await page.goto(`${site.origin}/page.html`);

  const chat = page.locator('kasugai-chat');
  const say = async (words) =>
    (await chat.evaluate((element, text) => element.send(text), words)).text;

  await say('/layer on ａｅｄ');
  assert.match(await say('/layers'), /● AED/);
  await control(page, 'chat-undo').click();
  assert.match(await say('/layers'), /○ AED/);
  assert.match(await say('/basemaps'), /● 淡色地図/);
  assert.match(await say('/camera'), /緯度 34\.\d{5}/);
  assert.match(await say('焼津東小学校はどこ？'), /「焼津東小学校」（避難所）が見つかりました/);
  assert.match(
    await say('市役所本館から一番近い避難所は？'),
    /「三区コミュニティ防災センター」です。南へ直線距離で 109 m です。\n[^]*開設状況不明。.*\n対象外：土砂災害\n対象の災害：.*\n出典：焼津市オープンデータ.*2026年6月24日 更新/,
  );
});
