import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PHRASES } from '../../../src/elements/chat/plain/phrases.ts';
import { readQuestion } from '../../../src/elements/chat/plain/question.ts';
import { HAZARDS } from '../../../src/shelter.ts';

for (const [message, hazard, what, from] of [
  ['洪水のとき一番近い避難所は？', 'flood', '避難所'],
  ['焼津駅から一番近い、風水害のときの避難所は？', 'flood', '避難所', '焼津駅'],
  ['地震で津波が来たら、焼津駅から一番近い避難所はどこ？', 'tsunami', '避難所', '焼津駅'],
  ['土砂災害時に使える最寄りの避難場所', 'landslide', '避難場所'],
  ['高潮の最寄りの避難所', 'stormSurge', '避難所'],
  ['In a tsunami, where is the nearest shelter?', 'tsunami', 'shelter'],
  ['nearest shelter for floods to Yaizu Station', 'flood', 'shelter', 'Yaizu Station'],
  ['nearest shelter to the port in case of an earthquake?', 'earthquake', 'shelter', 'port'],
  ['津波避難タワーから一番近いAED', undefined, 'AED', '津波避難タワー'],
  ['look for fire station near the port', undefined, 'fire station', 'port'],
]) {
  test(`"${message}" asks for the nearest ${what} for ${hazard ?? 'no hazard'}`, () => {
    assert.deepEqual(readQuestion(message), {
      type: 'nearest',
      what,
      ...(from && { from }),
      ...(hazard && { hazard }),
    });
  });
}

for (const [message, at, hazard] of [
  ['Is Yaizu Station in the flood area, and how deep?', 'Yaizu Station', 'flood'],
  ['Am I in a tsunami inundation zone?', undefined, 'tsunami'],
  ['Does the city hall flood?', 'city hall', 'flood'],
  ['What is at 焼津駅?', '焼津駅'],
  ["what's here"],
  ['焼津駅は浸水する？', '焼津駅', 'flood'],
  ['本町2-16-32は洪水浸水想定区域に入っていますか？深さは？', '本町2-16-32', 'flood'],
  ['ここは土砂災害警戒区域ですか', undefined, 'landslide'],
  ['焼津駅は津波で浸水しますか', '焼津駅', 'tsunami'],
  ['焼津駅の浸水深は？', '焼津駅', 'flood'],
  ['焼津駅には何がありますか', '焼津駅'],
]) {
  test(`"${message}" asks what is at a place`, () => {
    assert.deepEqual(readQuestion(message), {
      type: 'here',
      ...(at && { at }),
      ...(hazard && { hazard }),
    });
  });
}

test('the question behind a button keeps its hazard', () => {
  for (const hazard of HAZARDS) {
    for (const message of Object.values(PHRASES.nearestQuestion('避難所', '焼津駅', hazard))) {
      assert.deepEqual(readQuestion(message), {
        type: 'nearest',
        what: '避難所',
        from: '焼津駅',
        hazard,
      });
    }
  }
});
