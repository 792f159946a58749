// Questions about hazards with no model, on the real tools.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { control } from '../../support/browser.js';
import { collection, feature, NO_WEBGL, ring, useMaps } from '../../support/map-page.js';

const open = useMaps(NO_WEBGL);

const SHELTERS = `名称,カナ,緯度,経度,洪水,津波,開設状況
港小学校,,35,138,×,×,満員
丘小学校,,35,138.02,○（2階以上）,○,混雑
西幼稚園,ニシヨウチエン,35.02,138,×,×,開設中
公民館,,35.0005,138.0005,×,×,未開設
公民館,,35.03,138.03,×,×,未開設`;
const ADDRESSES = ['静岡県焼津市中島1183番地', '静岡県焼津市中島'].map((title) => ({
  geometry: { coordinates: [138, 35] },
  properties: { title },
}));
const water = collection(
  feature('Polygon', [ring(137.999, 34.999, 138.001, 35.001)], { 深さ: '1 m' }),
);

test('with no model', async (t) => {
  const map = await open(t, {
    lang: 'ja',
    body: '<kasugai-map src="/city/city.kasc" config="/config.json"></kasugai-map><kasugai-chat></kasugai-chat>',
    config: { services: { geocoder: '/geo' } },
    kasc: `base: none
      csv: 避難所 | shelters.csv | 市 | hazards=洪水,津波 | status=開設状況
      geojson: 内水浸水想定 | water.geojson | 下水道課
      geojson: 浸水履歴 | water.geojson | 河川課
      cam: 港 | 35 | 138 | h=900 | p=-90`,
    routes: { '/city/shelters.csv': SHELTERS, '/city/water.geojson': water, '/geo': ADDRESSES },
  });
  const { page } = map;
  const last = page.locator('.exchange').last();
  const send = (text) =>
    page.locator('kasugai-chat').evaluate((chat, words) => chat.send(words), text);
  const say = async (text) => (await send(text)).text;
  const choose = async (title, answer, at = 0) => {
    await control(last, 'chat-choice').filter({ hasText: title }).nth(at).click();
    await last.getByText(answer).first().waitFor();
  };
  async function unanswered(question) {
    const { text, toolCalls } = await send(question);

    assert.ok(!toolCalls.some(({ name }) => /featuresAt|findNearest/.test(name)), question);

    return text;
  }
  await page.evaluate(() => customElements.whenDefined('kasugai-chat'));
  await map.idle();

  await t.test('the user’s home is asked for, and never looked up by its letters', async () => {
    for (const question of [
      'うちは浸水する？',
      'Is my house in the flood area?',
      'nearest shelter to me',
      '現在地は安全？',
      'うちから一番近い避難所は？',
    ]) {
      assert.match(await unanswered(question), /住所か施設名.*タップ/);
    }
    await choose('地図の中心', '地図の中心から最も近い');
  });

  await t.test('a loose or ambiguous place is a choice, which is then answered', async () => {
    assert.match(await unanswered('学校は浸水する？'), /特定できません[^]*港小学校\n- 丘小学校/);
    await choose('丘小学校', '「丘小学校」の地点');

    for (const [at, answer] of ['区域内です', 'データはありません'].entries()) {
      assert.match(await unanswered('公民館は浸水する？'), /- 公民館\n- 公民館/);
      await choose('公民館', answer, at);
    }
    assert.match(await unanswered('幼稚園から一番近い避難所'), /- 西幼稚園/);
  });

  await t.test('an address is answered only if it is found to its number', async () => {
    assert.match(await say('焼津市中島1183は浸水する？'), /「静岡県焼津市中島1183番地」の地点/);
    for (const address of ['焼津市中島', '焼津市中島99']) {
      assert.match(await unanswered(`${address}は浸水する？`), /- 静岡県焼津市中島$/m);
    }
  });

  await t.test('rain flooding and a record do not answer for a river', async () => {
    assert.match(await unanswered('港小学校は洪水で浸水する？'), /洪水の区域を示すレイヤーが見当/);
    await choose('港小学校は浸水する？', '区域内です');
  });

  await t.test('"is it safe" gets what the hazard layers say, and no verdict', async () => {
    const text = await say('港小学校は安全？');

    assert.match(text, /安全かどうかは、この地図では判断できません[^]*内水浸水想定：区域内です/);
    assert.doesNotMatch(text, /避難所/);
  });

  await t.test('a shelter near the point is told by its name and status', async () => {
    assert.match(
      await say('港小学校には何がある？'),
      /^避難所：20 m 以内に港小学校（満員）があります。$/m,
    );
  });

  await t.test('a shelter’s condition and status are in the answer’s own sentence', async () => {
    assert.match(
      await say('洪水のとき、港小学校から一番近い避難所は？'),
      /「丘小学校」（条件付き：洪水「.*2階以上.*」、開設中（混雑））です。/,
    );
    assert.match(
      await say('開いている避難所は？'),
      /「丘小学校」（.*開設中.*）.*\n.*現在地とは限りません/,
    );
    assert.match(
      await say('Where should I go if a tsunami comes?'),
      /津波に対応する「避難所」.*「丘小学校」（開設中（混雑））[^]*避難の指示ではありません/,
    );
  });

  await t.test('a computed layer is used only when it is named', async () => {
    const title = '川沿いの開いている避難所';

    await map.call('selectByLocation', { name: '避難所', other: '浸水履歴', title });
    await map.call('bufferLayer', { name: '浸水履歴', distanceMeters: 5000, title: '洪水の周り' });

    for (const question of ['最寄りの避難所', '開いている避難所は？']) {
      assert.match(await say(question), /「避難所」/);
    }
    assert.match(
      await say(`西幼稚園から一番近い${title}`),
      /川沿いの.*」は「公民館」（未開設・閉鎖）です/,
    );
    assert.doesNotMatch(await say('丘小学校は浸水する？'), /洪水の周り/);
  });
});
