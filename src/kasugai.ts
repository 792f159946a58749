export { setAssetBase } from './assets.ts';
export { KasugaiChat } from './elements/chat/chat.ts';
export { KasugaiMap } from './elements/map/map.ts';
