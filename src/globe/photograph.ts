import type { Scene } from './cesium.ts';

/** The globe with the canvases that lie over it, as a PNG. */
export function photograph(scene: Scene, overlays: HTMLCanvasElement[]): Promise<Blob> {
  const { canvas } = scene;
  const picture = new OffscreenCanvas(canvas.width, canvas.height);
  const context = picture.getContext('2d')!;

  // WebGL keeps a frame only until the task that drew it ends.
  scene.requestRender();
  scene.render();
  for (const sheet of [canvas, ...overlays]) if (!sheet.hidden) context.drawImage(sheet, 0, 0);

  return picture.convertToBlob();
}
