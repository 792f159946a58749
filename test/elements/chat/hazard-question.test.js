import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PHRASES } from '../../../src/elements/chat/plain/phrases.ts';
import { PLACE_PHRASES } from '../../../src/elements/chat/plain/place-phrases.ts';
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
  ['開いている避難所は？', undefined, '開いている避難所'],
  ['今、開設されている避難所はありますか', undefined, '開いている避難所'],
  ['どの避難所が開いていますか？', undefined, '開いている避難所'],
  ['洪水のとき開いている避難所はどこ？', 'flood', '開いている避難所'],
  ['Which shelters are open?', undefined, 'open shelter'],
  ['Are there any open shelters?', undefined, 'open shelter'],
  ['Where is an open shelter?', undefined, 'open shelter'],
  ['津波が来たらどこに逃げればいい？', 'tsunami', '避難場所'],
  ['地震のときは焼津駅からどこへ避難すればいいですか', 'earthquake', '避難場所', '焼津駅'],
  ['Where should I go if a tsunami comes?', 'tsunami', 'evacuation site'],
  ['In a flood, where do we evacuate from the port?', 'flood', 'evacuation site', 'port'],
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
  ['Am I in a tsunami inundation zone?', 'I', 'tsunami'],
  ['Does the city hall flood?', 'city hall', 'flood'],
  ['What is at 焼津駅?', '焼津駅'],
  ["what's here"],
  ['焼津駅は浸水する？', '焼津駅', 'flood'],
  ['本町2-16-32は洪水浸水想定区域に入っていますか？深さは？', '本町2-16-32', 'riverFlood'],
  ['ここは土砂災害警戒区域ですか', undefined, 'landslide'],
  ['焼津駅は津波で浸水しますか', '焼津駅', 'tsunami'],
  ['焼津駅の浸水深は？', '焼津駅', 'flood'],
  ['黒石小学校は洪水で浸水する？', '黒石小学校', 'riverFlood'],
  ['黒石小学校は内水氾濫の危険がある？', '黒石小学校', 'inlandFlood'],
  ['黒石小学校は安全？', '黒石小学校', 'any'],
  ['津波のとき、黒石小学校は大丈夫ですか', '黒石小学校', 'tsunami'],
  ['Is the city hall safe?', 'city hall', 'any'],
  ['Is it safe here?', undefined, 'any'],
  ['Is the port safe in a tsunami?', 'port', 'tsunami'],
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

test('the question behind a place’s button keeps its place and its topic', () => {
  for (const hazard of [...HAZARDS, 'riverFlood', 'any', undefined]) {
    for (const at of ['港小学校', 'Hall (35.000000, -138.001000)', undefined]) {
      for (const message of Object.values(PLACE_PHRASES.hereQuestion(at, hazard))) {
        assert.deepEqual(readQuestion(message), {
          type: 'here',
          ...(at && { at }),
          ...(hazard && { hazard }),
        });
      }
    }
  }
});
