export const LOCATION_KERNELS = {
  select: () => import('./select.ts'),
  aggregate: () => import('./aggregate.ts'),
};
