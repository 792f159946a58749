export const OVERLAY_KERNELS = {
  buffer: () => import('./buffer.ts'),
  cut: () => import('./cut.ts'),
  dissolve: () => import('./dissolve.ts'),
  measure: () => import('./measure.ts'),
};
