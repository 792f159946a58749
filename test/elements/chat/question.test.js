import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PHRASES } from '../../../src/elements/chat/plain/phrases.ts';
import { readQuestion } from '../../../src/elements/chat/plain/question.ts';

for (const [message, words] of [
  ['Where is the city hall?', 'city hall'],
  ['Could you show me the flood map, please', 'flood map'],
  ['Where’s “Yaizu Station”?', 'Yaizu Station'],
  ['Theatre Andon', 'Theatre Andon'],
  ['show', 'show'],
  ['焼津駅はどこですか？', '焼津駅'],
  ['市役所ってどこ', '市役所'],
  ['「ＡＥＤ」を見せてください。', 'AED'],
  ['避難所の場所を教えて', '避難所'],
  ['焼津港に行きたい', '焼津港'],
  ['ふくしまに行きたい', 'ふくしま'],
  ['さかなの森', 'さかなの森'],
]) {
  test(`"${message}" looks for ${words}`, () => {
    assert.deepEqual(readQuestion(message), { type: 'find', words });
  });
}

for (const [message, what, from] of [
  ['Where is the nearest AED?', 'AED'],
  ['nearest shelter to Yaizu Station', 'shelter', 'Yaizu Station'],
  ['Which flood shelter is nearest to the station?', 'flood shelter', 'station'],
  ['closest shelter to me', 'shelter', 'me'],
  ['shelters near the port', 'shelters', 'port'],
  ['最寄りの避難所', '避難所'],
  ['最寄りの避難所は？', '避難所'],
  ['焼津駅から一番近い避難所はどこですか', '避難所', '焼津駅'],
  ['さかなの森にいちばん近いＡＥＤを教えて', 'AED', 'さかなの森'],
  ['焼津駅の近くの避難所', '避難所', '焼津駅'],
  ['焼津駅に近い避難所', '避難所', '焼津駅'],
  ['焼津駅周辺の避難所', '避難所', '焼津駅'],
  ['近い避難所', '避難所'],
  ['駅から一番近い、大きな避難所は？', '大きな避難所', '駅'],
  ['ここから最も近い避難所', '避難所'],
]) {
  test(`"${message}" asks for the nearest ${what}`, () => {
    assert.deepEqual(readQuestion(message), { type: 'nearest', what, ...(from && { from }) });
  });
}

test('the question behind a layer button is read back as it was meant', () => {
  for (const message of Object.values(PHRASES.nearestQuestion('避難所', '焼津駅'))) {
    assert.deepEqual(readQuestion(message), { type: 'nearest', what: '避難所', from: '焼津駅' });
  }
});
