/**
 * Takes the place of Cesium's `CreditDisplay` in the build. That one adds a `<style>` and a remote
 * image, which a strict Content Security Policy refuses; the map element shows the credits instead.
 */
export default class CreditDisplay {
  addCreditToNextFrame(): void {}
  addStaticCredit(): void {}
  beginFrame(): void {}
  update(): void {}
  endFrame(): void {}
  destroy(): void {}
}
